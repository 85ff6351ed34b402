from fractions import Fraction

from verify.support.local_search import LocalSearch, bisected, shrunk


def bowl(point):
    return abs(point[0] - Fraction(5, 8)) + abs(point[1] + 3)


def test_a_pattern_search_ends_at_the_exact_minimum():
    search = LocalSearch(bowl, [(Fraction(0), Fraction(0))])
    for halvings in range(4):
        search.along_axes([Fraction(1, 2**halvings)] * 2, growth=2)
    assert (search.best, search.value) == ((Fraction(5, 8), -3), 0)


def test_a_pattern_search_stays_within_bounds_and_leaves_an_axis_without_a_step():
    search = LocalSearch(bowl, [(0, 0)])
    search.along_axes([0, 2], bounds=(-1, 1))
    assert search.best == (0, -1)


def test_a_descent_ends_at_a_local_minimum_and_scores_no_point_twice():
    heights, scored = [0, 5, 2, 3, 4, 9], []
    search = LocalSearch(lambda i: scored.append(i) or heights[i], [5, 4])
    search.descend(lambda i: [i - 1, i + 1])
    assert (search.best, scored) == (2, [5, 4, 3, 2, 1])


def test_a_search_ends_with_its_rounds_its_budget_or_its_goal():
    def end(rounds=99, **limits):
        search = LocalSearch(lambda x: x, [10], **limits)
        search.descend(lambda x: [x - 1], rounds=rounds)
        return search.best

    assert (end(rounds=2), end(budget=4), end(stop=lambda value: value < 0), end(tolerance=0.2)) == (8, 7, -1, 9)


def test_a_restart_goes_uphill_and_back():
    search = LocalSearch(abs, [3, 1, 2], budget=4)
    search.restart([7])
    assert (search.best, search.over) == (7, True)
    search.restart(search.scores)
    assert (search.best, search.value) == (1, 1)


def test_shrinking_takes_the_first_simpler_case_that_passes_until_none_does():
    def end(**limits):
        halved, lowered = lambda x: [0, x // 2], lambda x: [x, x - 1]
        return shrunk(100, lambda x: x >= 10, halved, lowered, **limits)

    assert (end(rounds=1), end(rounds=2), end()) == (49, 23, 10)


def test_bisection_ends_on_the_side_that_passes():
    assert (bisected(lambda x: x * x <= 50, 0, 100), bisected(lambda x: x * x > 50, 100, 0)) == (7, 8)
