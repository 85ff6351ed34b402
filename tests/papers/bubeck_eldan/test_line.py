"""The witnesses that the errata of §3 quote, and what the catalogue's own run does not show."""

from fractions import Fraction as F

import pytest
from msgspec.structs import replace

import verify
from bandit_algorithms.convex.functions import Affine, MaxAffine
from verify.cases.search import explore
from verify.convex.line.pairs import Pair
from verify.maths.comparison import OutsideHypotheses
from verify.papers.bubeck_eldan import lemma_4, lemma_4_proof, n1_atom, n1_mass, n1_scale
from verify.papers.bubeck_eldan.exploration.single_scale import SingleScale


def lines(*pieces):
    return MaxAffine(tuple(Affine((F(slope),), F(offset)) for slope, offset in pieces))


ZERO = lines((0, 0))
STRAIGHT = SingleScale(F(1), F(2), ZERO, F(0), lines((-4, 0)), F(1, 2))


def constant(eps, g, alpha):
    return Pair(F(0), F(1), F(eps), ZERO, F(0), lines((0, g)), F(alpha))


def broken(comparisons):
    listed = comparisons if isinstance(comparisons, list) else [comparisons]
    return [comparison.name for comparison in listed if comparison.holds() is False]


def test_the_chain_fails_only_in_its_third_line():
    assert broken(lemma_4_proof.chain(STRAIGHT)) == ["line 3 at x = 1/2"]
    assert not broken(lemma_4_proof.chain_repaired(STRAIGHT))


def test_the_inclusion_fails_only_beyond_alpha():
    rebounding = replace(STRAIGHT, g=lines((-4, 0), (4, -4)))
    assert broken(lemma_4_proof.interval(rebounding))
    assert not broken(lemma_4_proof.interval(STRAIGHT))
    assert not broken(lemma_4_proof.interval_repaired(rebounding))


def test_both_missing_hypotheses_of_the_lemma_are_named():
    assert broken(n1_scale.lemma_applies(constant(1, -2, "3/4"))) == ["|α̃ − x₀| < 1"]
    assert broken(n1_scale.lemma_applies(constant(1, -1, "3/4"))) == ["|α̃ − x₀| < 1", "g̃(α̃) < −ε"]
    assert not broken(n1_scale.lemma_applies_repaired(constant(1, -1, "3/4")))


def test_the_atom_fails_only_in_its_last_relation():
    assert broken(n1_atom.atom(constant(1, -2, 0))) == ["1/(N + 2) ≥ 1/(8 log(1 + 1/ε))"]
    assert not broken(n1_atom.atom_repaired(constant("5/7", -2, 0)))


def test_the_mass_bound_fails_once_it_exceeds_one():
    assert broken(n1_mass.mass_bound(constant(8, -9, 0)))
    assert broken(n1_mass.mass_bound(constant("7.52", -9, 0)))
    assert not broken(n1_mass.mass_bound(constant("7.51", -9, 0)))
    with pytest.raises(OutsideHypotheses, match="ε ≤ 1"):
        n1_mass.mass_bound_repaired(constant(8, -9, 0))


@pytest.mark.parametrize(
    "change",
    [
        {"alpha": F(1)},
        {"beta": F(3, 2)},
        {"eps": F(2)},
        {"f": lines((-1, 1))},
        {"f": lines((1, 0))},
        {"f": lines((0, -1))},
    ],
)
def test_the_lemma_requires_its_hypotheses(change):
    with pytest.raises(OutsideHypotheses):
        lemma_4.single_scale(replace(STRAIGHT, **change))


def test_the_search_nears_the_smallest_known_ratio():
    tally = explore(n1_mass.mass_bound_repaired, verify.Effort("standard", seed=3))
    assert 1 / (1 - tally.tightest.weighing.margin) < 1.02 * 1.196
