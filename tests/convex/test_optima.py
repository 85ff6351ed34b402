import random
from fractions import Fraction as F
from itertools import combinations

import pytest

from bandit_algorithms import rationals
from bandit_algorithms.convex.bodies import Box, Ellipsoid, Polytope
from bandit_algorithms.convex.cells import whole
from bandit_algorithms.convex.functions import Affine, MaxAffine, Maximum, Norm, Quadratic, Square, Sum
from bandit_algorithms.convex.linear_programs import FloatProgram
from bandit_algorithms.rationals import dot, identity, point, scale
from verify.convex.optima.linear import is_optimal, solve
from verify.convex.optima.minimum import minimiser, mixture
from verify.convex.optima.pivoting import NoOptimum

scalings = pytest.mark.parametrize("factor", [F(1, 10**6), F(1), F(10**6)], ids=str)
UNIT = Box(point(0), point(1))
X, Y = Affine(point(1, 0), F(0)), Affine(point(0, 1), F(0))
ZERO = Affine.constant(0, 2)


def distance_to(x):
    return MaxAffine((Affine(point(1), -x), Affine(point(-1), x)))


def squares_about(x, y):
    return Square(F(1), X.transformed(1, -x)), Square(F(1), Y.transformed(1, -y))


def random_point(rng, size):
    return point(*(rng.randint(-3, 3) for _ in range(size)))


@scalings
def test_a_tiny_coefficient_still_binds(factor):
    rows = (point(F(1, 10**6) * factor), point(1), point(-1))
    assert solve(point(-factor), rows, point(F(25, 10**8) * factor, 1, 0)) == (F(1, 4),)


@scalings
def test_gradient_descent_meets_its_bound_exactly(factor):
    horizon, body = 4, Ellipsoid.ball(point(0, 0, 0, 0), F(1))
    losses = [Affine(gradient, F(0)) for gradient in identity(horizon, factor)]
    x, suffered = body.centre, 0
    for loss in losses:
        suffered += loss(x)
        x = rationals.plus(x, loss.slope, -1 / (2 * factor))
        assert body.contains(x)
    total = Sum(tuple(MaxAffine((loss,)) for loss in losses))
    assert suffered - total.bounds(minimiser(total, body))[1] == 2 * factor


@scalings
def test_an_ill_conditioned_inverse_is_exact(factor):
    # xᵀA⁻¹x = −min(yᵀAy − 2x·y), for A = I + 1e8·11ᵀ and x = (1, −1).
    form = Quadratic((*squares_about(0, 0), Square(F(10**8), X + Y)), (Y - X).transformed(2)).transformed(factor)
    assert form(minimiser(form, Box(point(-3, -2), point(5, 2)))) == -2 * factor


def test_a_matrix_game_has_its_known_strategy():
    rows = (point(3, -1, -1), point(-2, 1, -1), point(-1, 0, 0), point(0, -1, 0), point(1, 1, 0), point(-1, -1, 0))
    assert solve(point(0, 0, 1), rows, point(0, 0, 0, 0, 1, -1)) == point("2/7", "5/7", "1/7")


def test_a_difference_that_floats_cannot_see_decides():
    hair = F(1, 10**40)
    rows = (point(1, 1), point(-1, 0), point(0, -1))
    for cost, best in [(point(-1, -1 - hair), point(0, 1)), (point(-1 - hair, -1), point(1, 0))]:
        assert solve(cost, rows, point(1, 0, 0)) == best
    with pytest.raises(NoOptimum, match="infeasible"):
        solve(point(0, 0), rows, point(-hair, 0, 0))


@pytest.mark.parametrize(
    ("cost", "rows", "limits", "cause"),
    [
        (point(1), (point(1),), point(0), "unbounded"),
        (point(1, 1), (point(-1, 0),), point(0), "unbounded"),
        (point(1), (), (), "unbounded"),
        (point(1), (point(0),), point(-1), "infeasible"),
    ],
)
def test_programs_without_an_optimum_say_why(cost, rows, limits, cause):
    with pytest.raises(NoOptimum, match=cause):
        solve(cost, rows, limits)


def test_pivoting_from_any_start_agrees_with_trying_every_vertex():
    rng = random.Random(0)
    for _ in range(40):
        rows = [*identity(3), point(-1, -1, -1), *(random_point(rng, 3) for _ in range(4))]
        limits, cost = point(*(rng.randint(0, 2) for _ in rows)), random_point(rng, 3)
        values = []
        for chosen in combinations(zip(rows, limits, strict=True), 3):
            try:
                x = rationals.solve(*zip(*chosen, strict=True))
            except ZeroDivisionError:
                continue
            if all(dot(row, x) <= limit for row, limit in zip(rows, limits, strict=True)):
                values.append(dot(cost, x))
        assert dot(cost, solve(cost, rows, limits, rng.sample(range(len(rows)), len(rows)))) == min(values)


@scalings
def test_the_best_action_against_distances_is_their_median(factor):
    targets = [F(k * k, 10**4) for k in range(101)]
    losses = [distance_to(target).transformed(factor) for target in targets]
    assert minimiser(Sum(tuple(losses)), UNIT) == (F(1, 4),)


def test_a_weight_that_floats_cannot_see_breaks_the_tie():
    functions = [distance_to(F(1, 5)), distance_to(F(4, 5))]
    assert minimiser(mixture(functions, [1, 1 + F(1, 10**30)]), UNIT) == (F(4, 5),)
    assert minimiser(mixture(functions, [1 + F(1, 10**30), 1]), UNIT) == (F(1, 5),)


@scalings
def test_random_mixtures_on_thin_polytopes_are_exact(factor):
    rng = random.Random(1)
    corners = (point(0, 0, 0), point(1, 1, 0), point(1, "1.000001", 0), point(0, 0, 1))
    body = Polytope(tuple(scale(factor, corner) for corner in corners))
    for _ in range(5):
        pieces = [Affine(random_point(rng, 3), factor * rng.randint(-1, 1)) for _ in range(20)]
        total = mixture([MaxAffine(tuple(pieces[i::4])) for i in range(4)], [1, 2, 0, F(1, 3)])
        cells = [whole(body)]
        for term in total.terms:
            cells = [part for cell in cells for _, part in cell.split(term.pieces)]
        x = minimiser(total, body)
        assert body.contains(x)
        assert total.bounds(x) == min(total.bounds(vertex) for cell in cells for vertex in cell.vertices)


@scalings
@pytest.mark.parametrize("size", [F(1, 10**6), F(1), F(10**6)], ids=str)
def test_curved_problems_are_solved_closely_in_any_units(factor, size):
    disc, square = Ellipsoid.ball(point(0, 0), size), Box(point(-size, -size), point(size, size))
    left, right = Norm(squares_about(-size / 2, 0), ZERO), Norm(squares_about(size / 2, 0), ZERO)
    far = squares_about(3 * size, 4 * size)
    for function, body, minimum in [
        (Norm(far, ZERO), disc, 4 * size),
        (Quadratic(far, ZERO), square, 13 * size**2),
        (Maximum((left, right)), disc, size / 2),
        (Sum((left, MaxAffine((X.transformed(F(1, 2)), Y.transformed(1, -size))))), square, -size / 4),
    ]:
        scaled = function.transformed(factor)
        x = minimiser(scaled, body)
        assert body.contains(x)
        assert 0 <= scaled.bounds(x)[1] - factor * minimum < abs(factor * minimum) / 10**6


def test_only_a_feasible_pair_with_equal_values_counts_as_optimal():
    program = point(1), (point(-1), point(1)), point(0, 1)
    assert is_optimal(*program, point(0), point(1, 0))
    for x, multipliers in [(1, (0, -1)), (1, (1, 0)), (-1, (2, 1)), (0, (0, 0))]:
        assert not is_optimal(*program, point(x), point(*multipliers))


def test_a_negative_weight_is_refused():
    with pytest.raises(ValueError, match="none negative"):
        mixture([distance_to(F(0)), distance_to(F(1))], [2, -1])


def test_a_float_program_names_its_basis_and_has_no_minimum_if_a_row_is_refused():
    program = FloatProgram([[1, 0], [1, 1]], [5, 2], floors=[-5, 2], least=0)
    assert (program.minimise([2, 1]).tolist(), program.basis()) == ([0, 2], ([1], [1]))
    assert FloatProgram([[1e30]], [-1], least=0).minimise([1]) is None
