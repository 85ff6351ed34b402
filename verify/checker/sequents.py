"""Judges the evidence for a statement about families, sums, expectations, functions or orders of growth."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verify.checker.deductions import Replay
from verify.checker.deductions.keys import key
from verify.checker.deductions.rules import assignment
from verify.checker.deductions.scope import FALSE, Scope
from verify.checker.ruling import AskZ3, insist
from verify.claims.certificate import Verdict
from verify.claims.deductions import (
    Construction,
    Countermodel,
    Deduction,
    Disproof,
    Inconsistency,
    Reasoning,
    SequentEvidence,
)
from verify.claims.errors import Rejected
from verify.claims.inequalities import InequalityStatement
from verify.claims.models import Model
from verify.maths.asymptotics import GIVEN_CONSTANT, orders_in, with_constant
from verify.maths.definedness import finite_expectations, inner_definedness, integrality, scalar_definedness
from verify.maths.evaluation import Undefined, at_rising_precision
from verify.maths.grammar import NAME, parse_term
from verify.maths.models import ModelEvaluator
from verify.maths.problem import read_sequent
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Number, Relation, Sequent, Variable
from verify.maths.values import Unknown
from verify.maths.walking import (
    body_at,
    depth_limit,
    for_all,
    joined,
    negate,
    parts,
    range_at,
    substitute,
    variables_of,
)


def judge_sequent(statement: InequalityStatement, evidence: SequentEvidence, ask_z3: AskZ3) -> Verdict:
    sequent, replay = read_sequent(statement), Replay(ask_z3)
    verdict: Verdict = "refuted"
    try:
        with depth_limit():
            match evidence:
                case Countermodel(model, goal):
                    insist(goal in range(len(sequent.goals)), "there is no such goal")
                    insist(is_model(sequent, model, goal), "the model does not meet the conditions and break the goal")
                case Disproof():
                    replay.sequent(to_disprove(sequent, evidence), evidence.construction.proof)
                case Inconsistency(proof):
                    verdict = "vacuous"
                    replay.sequent(replace(sequent, goals=(FALSE,)), proof)
                case Deduction(proof, example, construction):
                    verdict = "proved"
                    replay.sequent(to_prove(sequent, evidence), proof)
                    needed = list(hypotheses_of(statement))
                    insist(len(needed) == len(evidence.hypotheses), "each assumed claim's conditions need a proof")
                    for hypotheses, reasoning in zip(needed, evidence.hypotheses, strict=True):
                        replay.sequent(to_meet(sequent, hypotheses), reasoning)
                    if construction:
                        replay.sequent(to_construct(sequent, construction, Scope({}, {}, {})), construction.proof)
                    else:
                        insist(example and is_model(sequent, example), "the example does not meet the conditions")
    except (Undefined, Unknown) as error:
        raise Rejected(f"a value is undefined or out of reach: {error}") from None
    return verdict


def hypotheses_of(statement: InequalityStatement) -> Iterator[InequalityStatement]:
    """That each assumed claim's own conditions follow from those that come before its conclusion."""
    first = len(statement.given) - len(statement.assumed)
    insist(first >= 0, "an assumed claim has no conclusion")
    for count, assumption in enumerate(statement.assumed, first):
        for text in (statement.given[count], *assumption.hypotheses):
            parse_term(text, "p")
        if assumption.hypotheses:
            texts = (" and ".join(f"({text})" for text in assumption.hypotheses), *statement.given[:count])
            names = {name for text in texts for name in NAME.findall(f"{text} ")}
            integers, random = (tuple(x for x in each if x in names) for each in (statement.integers, statement.random))
            yield InequalityStatement(texts[0], texts[1:], integers, random)


def to_meet(sequent: Sequent, hypotheses: InequalityStatement) -> Sequent:
    """Its goals say that they are defined and true. Only the expectations that the sequent writes count as finite."""
    own, known = read_sequent(hypotheses), set(map(key, sequent.conditions))
    insist(own.symbols.items() <= sequent.symbols.items(), "an assumed claim's conditions are about other names")
    granted = tuple(x for x in own.conditions if key(x) in known)
    return to_prove(replace(own, conditions=granted, definitions=()), Deduction(Reasoning(())))


def is_model(sequent: Sequent, model: Model, failing: int | None = None) -> bool:
    """Do the conditions hold, and does the goal with that index fail? Raises as `ModelEvaluator` does."""

    def ask() -> bool:
        evaluator = ModelEvaluator(sequent, model)
        if not (met := evaluator.meets_conditions()) or failing is None:
            return met
        for _, definition in sequent.definitions:
            evaluator.value(definition)
        finite = all(map(evaluator.holds, finite_expectations(*sequent.goals)))
        return finite and not evaluator.holds(sequent.goals[failing])

    return at_rising_precision(ask)


def to_prove(sequent: Sequent, evidence: Deduction) -> Sequent:
    """Its goals say that the claim is defined and true, with the evidence's constant."""
    goals = list(sequent.goals)
    if orders_in(*goals):
        only_given = Scope({name: symbol for name, symbol in sequent.symbols.items() if name == GIVEN_CONSTANT}, {}, {})
        constant = only_given.read(evidence.constant)
        insist(all(not isinstance(part, Binder) for part in parts(constant)), "the constant must be a formula")
        insist(
            evidence.power >= 0 and set(evidence.logarithms) <= set(range(len(sequent.parameters))), "no such logarithm"
        )
        sizes = [Apply("abs", (Apply("log", (sequent.parameters[index],)),)) for index in evidence.logarithms]
        hidden = Apply(
            "mul", (constant, Apply("pow", (joined("add", [ONE, *sizes]), Number(Fraction(evidence.power)))))
        )
        goals = [
            Relation(constant, ">=", ONE),
            *(with_constant(x, constant, hidden if sizes else constant) for x in goals),
        ]
    return replace(sequent, goals=tuple(_with_definedness(sequent, goals)))


def to_construct(sequent: Sequent, construction: Construction, scope: Scope, *claims: Expression) -> Sequent:
    """Its goals say that the values, which may use the scope's names, meet the conditions and these claims."""
    values, whole = assignment(scope, sequent, construction.values)
    goals = _with_definedness(
        replace(sequent, symbols={**sequent.symbols, **scope.symbols}), [*sequent.conditions, *claims]
    )
    instances = (*(goal.claim for goal in whole), *(substitute(goal, values) for goal in goals))
    return Sequent(instances, tuple(scope.facts.values()), (), dict(scope.symbols))


def to_disprove(sequent: Sequent, evidence: Disproof) -> Sequent:
    insist(
        evidence.goal in range(len(sequent.goals)) and evidence.constant not in sequent.symbols,
        "no such goal, or no new name",
    )
    constant, goal = Variable(evidence.constant), sequent.goals[evidence.goal]
    scope = Scope({}, {}, {}).naming(constant.name, integer=True).knowing(Relation(constant, ">", ONE))
    values, _ = assignment(scope, sequent, evidence.construction.values)
    insist(
        constant.name not in variables_of(substitute(Variable(GIVEN_CONSTANT), values)),
        "a condition's constant cannot vary",
    )
    places, claims = [scope.read(text) for text in evidence.at], list[Expression]()
    if any(order.endswith("tilde") for order in orders_in(goal)):
        most = Apply("pow", (constant, Number(Fraction(evidence.degree))))
        varying = [x for x in (*sequent.parameters, *places) if constant.name in variables_of(substitute(x, values))]
        claims += [
            each for x in varying for each in (Relation(x, "<=", most), Relation(Apply("mul", (x, most)), ">=", ONE))
        ]
    goal = with_constant(goal, constant, constant)
    for place in places:
        if not isinstance(goal, Binder):
            raise Rejected("the goal has fewer indices")
        claims, goal = [*claims, integrality(place), *range_at(goal, place)], body_at(goal, place)
    if not isinstance(goal, Relation):
        raise Rejected("only a relation, at given indices, can be disproved")
    if evidence.until:
        goal = _truncated(goal, scope.read(evidence.until), claims)
    return to_construct(sequent, evidence.construction, scope, *claims, negate(goal))


def _truncated(goal: Relation, until: Expression, claims: list[Expression]) -> Relation:
    """A goal that is weaker, if what is added to the claims holds: a series that diverges is then above any bound."""

    def cut(term: Expression) -> Expression:
        match term:
            case Binder("sum", index, (low,), body, ()):
                claims.append(for_all(term, Relation(body, ">=", ZERO)))
                return Binder("sum", index, (low, until), body)
            case Apply("add", terms):
                return Apply("add", tuple(map(cut, terms)))
            case Apply("mul", (*factors, last)) if (shorter := cut(last)) != last:
                claims.append(Relation(joined("mul", factors), ">", ZERO))
                return Apply("mul", (*factors, shorter))
        return term

    insist(goal.sign != "!=", "a partial sum cannot show an equation")
    left_is_small = goal.sign[0] == "<" or (
        goal.sign == "==" and any(isinstance(x, Binder) and len(x.ends) == 1 for x in parts(goal.left))
    )
    small, large = (goal.left, goal.right) if left_is_small else (goal.right, goal.left)
    return Relation(cut(small), "<" if len(goal.sign) == 1 else "<=", large)


def _with_definedness(sequent: Sequent, goals: list[Expression]) -> Iterator[Expression]:
    needs = [
        each
        for _, x in sequent.definitions
        for each in (*inner_definedness(x, sequent.symbols), *scalar_definedness(x))
    ]
    return iter(
        dict.fromkeys([*needs, *(each for goal in goals for each in (*inner_definedness(goal, sequent.symbols), goal))])
    )
