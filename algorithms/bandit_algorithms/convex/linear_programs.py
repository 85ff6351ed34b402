"""Linear programs in floating point, straight through HiGHS: cvxpy takes longer to model one than to solve it."""

from collections.abc import Sequence

import highspy
import numpy as np
from numpy.typing import ArrayLike

from bandit_algorithms.decision_sets import Floats


class FloatProgram:
    """The points x ≥ least with floors ≤ rows·x ≤ limits. Solving it for a further cost starts from the last vertex.

    With `pieces`, the first rows fall into groups of these sizes. Each group is then a function, the largest of its
    row·x − limit, and no constraint; a cost has a weight for each function, and then an entry for each coordinate.
    The `options` are those of HiGHS.
    """

    def __init__(
        self,
        rows: ArrayLike,
        limits: ArrayLike,
        pieces: Sequence[int] = (),
        *,
        floors: ArrayLike = -np.inf,
        least: float = -np.inf,
        **options: int | str,
    ) -> None:
        matrix = np.asarray(rows, float)
        count, self._n = matrix.shape
        self._solver = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in {"output_flag": False, **options}.items():
            self._solver.setOptionValue(option, value)
        # Each function gets a variable that bounds it from above. Their order decides between tied minimisers, on
        # which stored certificates depend.
        self._variables = np.arange(self._n + len(pieces), dtype=np.int32)
        lowest = np.repeat([-np.inf, least], [len(pieces), self._n])
        self._solver.addVars(len(lowest), lowest, np.full(len(lowest), np.inf))
        entries = np.column_stack([matrix, np.where(np.arange(count) < sum(pieces), -1.0, 0.0)])
        columns = np.tile(len(pieces) + np.arange(self._n + 1), (count, 1))
        columns[: sum(pieces), -1] = np.repeat(self._variables[: len(pieces)], pieces)
        used = entries != 0
        starts = np.cumsum(used.sum(axis=1)) - used.sum(axis=1)
        lows, highs = np.full(count, floors, float), np.asarray(limits, float)
        self._solver.addRows(count, lows, highs, int(used.sum()), starts, columns[used], entries[used])
        self._is_refused = self._solver.getNumRow() != count

    def minimise(self, cost: ArrayLike) -> Floats | None:
        """None if HiGHS finds no minimum, or has refused a coefficient as too large."""
        self._solver.changeColsCost(len(self._variables), self._variables, np.asarray(cost, float))
        self._solver.run()
        if self._is_refused or self._solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return np.array(self._solver.getSolution().col_value[-self._n :])

    def multipliers(self) -> Floats:
        """Of the rows, at the last minimum."""
        return (-np.array(self._solver.getSolution().row_dual, float)).clip(min=0)

    def basis(self) -> tuple[list[int], list[int]]:
        """At the last minimum: the variables that are basic, and the rows that fix them."""
        basis, basic = self._solver.getBasis(), highspy.HighsBasisStatus.kBasic
        variables = [j for j, status in enumerate(basis.col_status) if status == basic]
        return variables, [i for i, status in enumerate(basis.row_status) if status != basic]
