"""Proofs, for all sizes, of what the claims beside this folder search. `ID/general` is the general form of `ID`."""
