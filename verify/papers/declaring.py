"""Inequalities that the catalogue expects to be proved."""

from functools import partial

from verify import inequality

proved = partial(inequality, expect="proved")
"""A statement of the paper's."""
auxiliary = partial(proved, ours=True)
"""A statement of the auditor's, which the paper does not make."""
