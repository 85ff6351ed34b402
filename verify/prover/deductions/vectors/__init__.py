"""Methods for sums of unknown terms: vectors, expectations, and unknown functions. An expectation is one more sum."""
