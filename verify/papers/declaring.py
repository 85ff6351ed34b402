"""Claims of the catalogue, by the verdict that is expected of them."""

from functools import partial

from verify import claim, inequality

proved = partial(inequality, expect="proved")
"""A statement of the paper's."""
auxiliary = partial(proved, ours=True)
"""A statement of the auditor's, which the paper does not make."""
supported = partial(claim, expect="supported")
"""A claim about cases, in which the search should find no counterexample."""
