"""The tables and plots beside Theorem 1."""

from fractions import Fraction
from random import Random

from verify import Effort, Exhibit, Plot, Series, Table
from verify.convex.instance import Instance
from verify.convex.masses.gap_mass import sublevel_threshold
from verify.convex.worst_case_g.corner_cuts import STARTS, CornerCut, corner_simplex
from verify.papers.bubeck_eldan.exploration.scaling import (
    MASS_EXPONENT,
    THRESHOLD_EXPONENT,
    Regime,
    falling_exponent,
    surviving_c_on_the_line,
)
from verify.papers.bubeck_eldan.exploration.wrong_measures import WRONG_MEASURES

DECADES = range(1, 9)
SHORT_CUTS = (CornerCut(gentle=4), CornerCut(gentle=8))
"""For a large ε, at which the body is too short for a gentler slope to reach −ε."""
KEEP = 0.1
"""The least share of its value at ε = 1e-2 that c must keep at 1e-8."""


def _dimensions(effort: Effort) -> tuple[int, ...]:
    return effort.pick((2, 3, 5), (2, 3, 5, 10), (2, 3, 5, 10))


def constants(case: Instance, effort: Effort) -> list[Exhibit]:
    rng, epsilons = Random(effort.seed_for("constants")), [Fraction(1, 10**k) for k in DECADES]
    table = {1: [surviving_c_on_the_line(eps, effort.seed, effort.pick(100, 500, 5000)) for eps in epsilons]}
    for n in _dimensions(effort):
        # A cut is equally hard at every ε, so one long search serves as the start of all the short ones.
        _, cut = Regime(n, epsilons[5]).surviving_c(rng, effort.pick(20, 200, 3000) // n, STARTS[:-1])
        steps = effort.pick(0, 30, 500) // n
        table[n] = [Regime(n, eps).surviving_c(rng, steps, (cut, *SHORT_CUTS))[0] for eps in epsilons]

    rows = tuple((str(n), *(f"{c:.3g}" for c in row)) for n, row in table.items())
    by_eps = (Series(f"n = {n}", tuple(map(float, epsilons)), tuple(row)) for n, row in table.items())
    dimensions = tuple(map(float, table))
    by_n = (Series(f"ε = 1e-{k}", dimensions, tuple(row[k - 1] for row in table.values())) for k in (1, 2, 4, 8))
    title, columns = "The largest c that survives", ("n", *(f"ε = 1e-{k}" for k in DECADES))
    return [
        Table(f"{title}, with the paper's measure for n = 1 and the sublevel measure above", columns, rows),
        Plot(f"{title}, against ε", "ε", "c", tuple(by_eps), log_x=True, log_y=True),
        Plot(f"{title}, against n", "n", "c", tuple(by_n), log_x=True, log_y=True),
        _decay(table, rng, effort),
    ]


def _decay(table: dict[int, list[float]], rng: Random, effort: Effort) -> Table:
    ends = {f"{'sublevel' if n > 1 else 'the paper’s'} measure, n = {n}": (row[1], row[7]) for n, row in table.items()}
    for name, mass_of in WRONG_MEASURES.items():
        regimes = (Regime(2, Fraction(1, 10**k), mass_of) for k in (2, 8))
        first, last = (regime.surviving_c(rng, effort.pick(5, 40, 500))[0] for regime in regimes)
        ends[f"{name.replace('rungs', 'sublevel sets')}, n = 2"] = first, last
    rows = tuple(
        (name, f"{first:.3g}", f"{last:.3g}", "passes" if first > 0 and last >= KEEP * first else "fails")
        for name, (first, last) in ends.items()
    )
    return Table("c must not decay", ("Measure", "c at ε = 1e-2", "c at ε = 1e-8", "Keeps a tenth"), rows)


def picture_and_exponents(case: Instance, effort: Effort) -> list[Exhibit]:
    from verify.convex.masses.drawing import draw

    rng, eps = Random(effort.seed_for("exponents")), Fraction(1, 10**6)
    steps, starts = effort.pick(20, 200, 3000), effort.pick(STARTS[:-1], STARTS, STARTS)
    masses, scaled, thresholds = {}, {}, {}
    for n in _dimensions(effort):
        regime = Regime(n, eps)
        cut, masses[n] = regime.hardest(sublevel_threshold(n, eps), steps // n, rng, starts)
        scaled[n] = masses[n] * regime.logarithm
        thresholds[n] = regime.halving_threshold((cut, *effort.pick(STARTS[1:2], STARTS[:2], STARTS)))
    measured = tuple((str(n), f"{masses[n]:.3g}", f"{thresholds[n]:.3g}") for n in masses)
    exponents = (
        ("threshold", f"{THRESHOLD_EXPONENT}", f"{falling_exponent(thresholds):.2f}"),
        ("mass", f"{MASS_EXPONENT}", f"{falling_exponent(scaled):.2f}"),
    )
    # The tightest case has too many dimensions to draw, or is too small to see.
    visible, share = Fraction(1, 50), sublevel_threshold(2, eps)
    example = CornerCut(gentle=3).build(corner_simplex(2), visible, share)
    return [
        Table(
            "The sublevel measure at ε = 1e-6",
            ("n", "Least mass at threshold 1/(8n)", "Threshold that halves it"),
            measured,
        ),
        Table(f"Exponents of 1/n, fitted from n = 2 to {max(masses)}", ("Of the", "Theorem 1", "Measured"), exponents),
        *draw(example.measure(), example.gap(share), example.alpha, "An example: "),
    ]
