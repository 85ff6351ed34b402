"""The search for models of a sequent: examples and counterexamples. Floats propose, and the checker confirms."""
