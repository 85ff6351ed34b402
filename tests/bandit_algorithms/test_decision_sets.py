import math

import numpy as np
import pytest

from bandit_algorithms.decision_sets import Refused, barycentric_spanner, discretise, paths


@pytest.mark.parametrize("seed", range(20))
def test_a_spanner_spans_with_coefficients_of_at_most_one(seed):
    random = np.random.default_rng(seed)
    n = random.integers(1, 7)
    rank = random.integers(1, n + 1)
    points = random.normal(size=(40, rank)) @ random.normal(size=(rank, n)) * 10.0 ** random.integers(-8, 8, n)
    spanner = barycentric_spanner(points)
    assert spanner.rank == rank
    assert np.abs(spanner.coordinates).max() <= 1 + 1e-11
    assert np.array_equal(spanner.coordinates[spanner.members], np.eye(rank))
    assert (np.abs(spanner.coordinates @ points[spanner.members] - points) <= 1e-10 * np.abs(points).max(axis=0)).all()


def test_the_basis_is_the_spanner_only_where_it_will_do():
    assert barycentric_spanner([[1, 1], [0, 1], [1, -1], [1, 0]]).members == [3, 1]
    assert 2 in barycentric_spanner([[1, 0], [0, 1], [3, 0]]).members


@pytest.mark.parametrize("points", [[], [[0, 0]], [[1, math.nan]], [[1, 0], [1]], [1, 2]])
def test_what_is_no_decision_set_is_refused(points):
    with pytest.raises(Refused):
        barycentric_spanner(points)


def onto_ball(points):
    return points / np.maximum(1, np.linalg.norm(points, axis=1, keepdims=True))


@pytest.mark.parametrize(("n", "horizon"), [(1, 1), (1, 50), (2, 1), (2, 300), (3, 40)])
@pytest.mark.parametrize(("nearest", "norm"), [(onto_ball, 2), (lambda points: points, 1)])
def test_a_discretisation_is_small_and_loses_little(n, horizon, nearest, norm):
    points = discretise(nearest, n, horizon)
    assert len(points) <= (4 * n * horizon) ** (n / 2)
    assert np.array_equal(points[:n], np.eye(n))
    np.testing.assert_allclose(nearest(points), points, atol=1e-15)
    gains = np.random.default_rng(0).random((100, n))
    loss = np.linalg.norm(gains, norm, axis=1) - (gains @ points.T).max(axis=1)
    assert horizon * loss.max() <= math.sqrt(n * horizon)


def test_a_huge_grid_is_refused():
    with pytest.raises(Refused, match="limit"):
        discretise(onto_ball, 10, 10**6)


def test_paths_in_a_grid():
    edges = [((i, j), (i + a, j + b)) for i in range(4) for j in range(4) for a, b in [(0, 1), (1, 0)]]
    table = paths(edges, (0, 0), (3, 3))
    assert len(np.unique(table, axis=0)) == len(table) == math.comb(6, 3)
    for row in table:
        tails, heads = zip(*(edge for edge, used in zip(edges, row, strict=True) if used), strict=True)
        assert sorted([*tails, (3, 3)]) == sorted([(0, 0), *heads])
    assert barycentric_spanner(table).rank == 24 - 16 + 2


@pytest.mark.parametrize(("edges", "message"), [(["ab", "bc", "ca"], "cycle"), (["ab", "cb"], "no path")])
def test_graphs_without_a_finite_set_of_paths_are_refused(edges, message):
    with pytest.raises(Refused, match=message):
        paths(edges, "a", "c")
