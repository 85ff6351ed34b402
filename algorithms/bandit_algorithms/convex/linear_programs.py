"""Linear programs in floating point, straight through HiGHS: cvxpy takes longer to model one than to solve it."""

from collections.abc import Sequence

import highspy
import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats


class FloatProgram:
    """The points x with rows·x ≤ limits. Solving it for a further cost starts from the last vertex.

    With `pieces`, the first rows fall into groups of these sizes. Each group is then a function, the largest of its
    row·x − limit, and no constraint; a cost has a weight for each function, and then an entry for each coordinate.
    """

    def __init__(
        self, rows: ArrayLike, limits: ArrayLike, pieces: Sequence[int] = (), *, presolve: bool = True
    ) -> None:
        matrix = np.asarray(rows, float)
        count, self._n = matrix.shape
        self._solver = highspy.Highs()  # type: ignore[no-untyped-call]
        self._solver.setOptionValue("output_flag", False)
        self._solver.setOptionValue("presolve", "choose" if presolve else "off")
        # Each function gets a variable that bounds it from above. Their order decides between tied minimisers, on
        # which stored certificates depend.
        self._variables = np.arange(self._n + len(pieces), dtype=np.int32)
        free = np.full(len(self._variables), np.inf)
        self._solver.addVars(len(free), -free, free)
        entries = np.column_stack([matrix, np.where(np.arange(count) < sum(pieces), -1.0, 0.0)])
        columns = np.tile(len(pieces) + np.arange(self._n + 1), (count, 1))
        columns[: sum(pieces), -1] = np.repeat(self._variables[: len(pieces)], pieces)
        used = entries != 0
        starts = np.cumsum(used.sum(axis=1)) - used.sum(axis=1)
        lows, highs = np.full(count, -np.inf), np.asarray(limits, float)
        self._solver.addRows(count, lows, highs, int(used.sum()), starts, columns[used], entries[used])

    def minimise(self, cost: ArrayLike) -> Floats | None:
        """None if HiGHS finds no minimum."""
        self._solver.changeColsCost(len(self._variables), self._variables, np.asarray(cost, float))
        self._solver.run()
        if self._solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return np.array(self._solver.getSolution().col_value[-self._n :])

    def multipliers(self) -> Floats:
        """Of the rows, at the last minimum."""
        return (-np.array(self._solver.getSolution().row_dual, float)).clip(min=0)
