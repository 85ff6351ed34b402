"""A statement about regret in plain words, printed from the fields that the checker reads."""

import re
from collections.abc import Callable, Iterator

from verify.checker.bounds import game_variables
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Contexts, ConvexSet, Space
from verify.claims.trials import Subject, TrialStatement
from verify.maths.grammar import parse_term
from verify.maths.printing import number_text
from verify.report.explain.explanation import Wording
from verify.report.explain.games import decisions_text, joined_by_and
from verify.report.explain.letters import with_symbols
from verify.syntax.latex import to_latex

_FAMILIES = {
    "arms": "K arms",
    "points": "K points in dimension n",
    "points with basis": "K points of [−1, 1]ⁿ that include the basis",
    "convex": "a convex set in dimension n",
    "balls": "a ball in dimension n",
    "contexts": "K arms that show contexts of n features and length at most 1",
}
_INDEXED = dict.fromkeys(("mu", "Delta"), "means mu[1] ≥ mu[2] ≥ … and gaps Delta[i] = mu[1] − mu[i]") | {
    "g_norm": "g_norm[i] the Euclidean norm, over all rounds, of the gradients' coordinate i, "
    "in linear games that fix it"
}
_REGRETS = {
    "expected": ("the expected regret", r"\mathbb{E}\,R_T"),
    "pseudo": ("the pseudo-regret", r"\bar R_T"),
    "high probability": ("the regret", "R_T"),
    "high probability pseudo": ("the pseudo-regret (the regret in mean gains)", r"\hat R_T"),
}


def word(statement: TrialStatement) -> Wording:
    return Wording(_sentences(statement, str), _formula(statement), _sentences(statement, with_symbols))


def _sentences(statement: TrialStatement, maths: Callable[[str], str]) -> str:
    subject, setting = statement.subject, ", ".join(_setting(statement, maths))
    sentences = [_learner(subject)] if subject else []
    sentences.append(f"{setting}, {_bound(statement, maths) if statement.bound else 'it plays legally'}.")
    if subject and isinstance(statement.decisions, ConvexSet) and statement.curvature is None:
        sentences.append("Nothing is claimed of curved functions, which --functions convex plays.")
    if subject and subject.probabilities:
        sentences.append(f"It draws its actions from its {subject.probabilities}.")
    if subject and subject.reference:
        sentences.append(f"Up to ties, it plays as {subject.reference} does.")
    if subject and subject.baseline:
        sentences.append(f"In the games of the stored audit {subject.baseline}, its regret is no worse than there.")
    if statement.text:
        sentences.append(f"Who plays (not checked): {statement.text}")
    return " ".join(sentences)


def _learner(subject: Subject) -> str:
    options = (
        f"{name} = {value[1:] if isinstance(value, str) and value.startswith('=') else repr(value)}"
        for name, value in subject.options.items()
    )
    traits = [
        *options,
        *(["arms numbered from 1"] if subject.first_arm else []),
        *(["a loop of its own"] if subject.owns_loop else []),
        f"{subject.feedback} feedback",
    ]
    return f"The learner {subject.name}, with {joined_by_and(traits)}."


def _setting(statement: TrialStatement, maths: Callable[[str], str]) -> Iterator[str]:
    decisions, losses = statement.decisions, statement.subject and statement.subject.losses
    low, high = (-end for end in reversed(statement.gains)) if losses else statement.gains
    told, ends = "loss" if losses else "gain", f"[{number_text(low)}, {number_text(high)}]"
    payoffs, mean = "losses" if losses else "gains", "mean " * bool(statement.noise)
    yield f"On {_FAMILIES[decisions] if isinstance(decisions, str) else decisions_text(decisions)}"
    if decisions == "arms" or isinstance(decisions, Arms):
        yield f"with {mean}{payoffs} in {ends}"
    elif decisions == "contexts" or isinstance(decisions, Contexts):
        fixed = "one fixed" if statement.switches is None else "a"
        yield f"with mean {payoffs} in {ends} that are linear in the contexts through {fixed} {told} vector"
    else:
        is_convex = decisions in ("convex", "balls") or isinstance(decisions, ConvexSet)
        within = "" if isinstance(decisions, Space) else f" in {ends}"
        yield f"with {_functions(statement, mean + payoffs, is_convex)}{within}"
    if statement.gradient:
        vectors = f"{told} vectors" if statement.curvature is None else "gradients"
        yield f"{vectors} of length at most {number_text(statement.gradient)}"
    if statement.noise:
        yield f"Gaussian noise of standard deviation {number_text(statement.noise)} on all that it is told"
    elif statement.bernoulli:
        yield f"Bernoulli {payoffs} of {number_text(low)} or {number_text(high)}"
    elif (statement.dynamic or statement.adversary == "stochastic") and statement.curvature is None:
        yield f"any bounded law of {payoffs}"
    if statement.switches is not None:
        yield f"mean {payoffs} that are constant between at most {statement.switches:,} switches"
    if statement.delay:
        yield f"feedback with a delay of {statement.delay:,} round{'s' * (statement.delay > 1)}"
    yield f"T = {statement.horizon:,}" if statement.horizon else "every horizon T"
    yield from (maths(f"{name} = {number_text(value)}") for name, value in statement.parameters.items())
    formulas = " ".join((statement.bound, *statement.given))
    yield from dict.fromkeys(maths(meaning) for name, meaning in _INDEXED.items() if f"{name}[" in formulas)
    yield from map(maths, statement.given)
    # Only these games have gaps, and so give the bound a value.
    has_gaps = "Delta" in game_variables(statement) and re.search(r"\bDelta\b", formulas)
    adversary = "stochastic" if has_gaps else statement.adversary
    piecewise = statement.switches is not None and adversary == "stochastic" and (statement.dynamic or not has_gaps)
    yield f"against any {'piecewise ' * piecewise}{adversary} adversary"


def _functions(statement: TrialStatement, payoffs: str, is_convex: bool) -> str:
    if statement.curvature is None:
        return f"linear {payoffs}{' (plus a constant)' * is_convex}"
    strongly = f"{number_text(statement.curvature)}-strongly " if statement.curvature else ""
    smooth = f"{number_text(statement.smoothness)}-smooth " if statement.smoothness else ""
    if payoffs.endswith("losses"):
        return f"{smooth}{strongly}convex {payoffs}"
    return f"{smooth}{strongly}concave {payoffs} ({strongly}convex losses)"


def _regret(statement: TrialStatement) -> str:
    name, decisions = _REGRETS[statement.regret][0], statement.decisions
    on_arms = decisions == "arms" or isinstance(decisions, Arms)
    if statement.dynamic:
        expected = "" if statement.is_high_probability else "expected "
        name = f"the {expected}dynamic regret (against the best action of each round, in mean gains)"
    elif not statement.is_pseudo and (statement.noise or (statement.bernoulli and not on_arms)):
        name += " (in mean gains)"
    if isinstance(decisions, Space):
        name += " against any comparator of norm U, counted as 0 where it is negative,"
    return name


def _bound(statement: TrialStatement, maths: Callable[[str], str]) -> str:
    scale = "" if statement.scale == 1 else f"{number_text(statement.scale)} times "
    failure = f"({statement.failure})" if " " in statement.failure else statement.failure
    chance = f"with probability at least 1 − {maths(failure)} " if statement.is_high_probability else ""
    bound = f"({statement.bound})" if scale else statement.bound
    return f"{chance}{_regret(statement)} is at most {scale}{maths(bound)}"


def _formula(statement: TrialStatement) -> list[str]:
    if not statement.bound or statement.scale != 1:
        return []
    try:
        return [rf"{_REGRETS[statement.regret][1]} \le {to_latex(parse_term(statement.bound))}"]
    except BadInput:
        return []
