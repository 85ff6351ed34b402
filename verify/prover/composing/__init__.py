"""Proofs that cite other claims. docs/composing.md describes them."""
