"""Named inequalities, each with the steps from which the search finds its deduction. Nothing here is trusted.

Most bound sums of any terms that meet a condition, so that the sums of a goal can be put in as they stand.
"""

from verify.prover.deductions.library.averages import AVERAGES
from verify.prover.deductions.library.numbers import NUMBERS
from verify.prover.deductions.library.sums import SUMS

LIBRARY = NUMBERS | AVERAGES | SUMS
