"""What each step yields, and the goals that it leaves. The search for proofs calls this too."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, assert_never

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.checker.deductions.scope import Goal, Scope
from verify.checker.ruling import insist
from verify.checker.theorems import THEOREMS
from verify.claims import deductions as rule
from verify.claims.errors import Rejected
from verify.maths.definedness import nonempty
from verify.maths.grammar import parse_given, parse_term
from verify.maths.operators import is_proposition
from verify.maths.printing import to_text
from verify.maths.problem import as_lambda, read_sequent
from verify.maths.terms import (
    ONE,
    ZERO,
    Apply,
    Binder,
    Definition,
    Entry,
    Expression,
    Lambda,
    Relation,
    Sequent,
    Variable,
)
from verify.maths.walking import (
    body_at,
    check_size,
    children,
    conjuncts,
    for_all,
    fresh_name,
    negate,
    range_at,
    substitute,
    variables_of,
)


class Outcome(NamedTuple):
    goals: list[Goal]
    facts: list[Expression]
    scope: Scope
    """With the facts. They hold once the goals are shown."""


def apply(scope: Scope, step: rule.Step) -> Outcome:
    """Raises `Rejected` if the step does not fit its rule."""
    defined = False
    match step:
        case rule.Show(claim):
            facts, defined = conjuncts(scope.read(claim, "p")), True
            goals = scope.goals(*facts)
        case rule.Cite(name, values):
            cited = theorem(scope, name)
            put, goals = assignment(scope, cited, values)
            goals += scope.goals(*(substitute(premise, put) for premise in cited.conditions))
            facts = [substitute(conclusion, put) for conclusion in cited.goals]
        case rule.Instance(fact, at):
            general, place = _binder(scope.fact(scope.read(fact, "p")), "all"), scope.read(at)
            whole = scope.whole(place) if general.ends else []
            goals = scope.defining(place) + whole + scope.goals(*range_at(general, place))
            facts, defined = [body_at(general, place)], True
        case rule.Termwise(claim, name):
            goals, facts = _termwise(scope, scope.read(claim, "p"), name)
        case rule.Dominated(term, bound, name):
            goals, facts = _dominated(scope, _binder(scope.read(term), "sum", "E"), scope.read(bound), name)
        case rule.Congruent(left, right):
            goals, facts = _congruent(scope, left, right)
        case rule.Branch(term, holds):
            goals, facts = _branch(scope, scope.read(term), holds)
        case rule.Extremum(term, name):
            extreme = _binder(scope.read(term), "max", "min")
            index = Variable(fresh_name(extreme.index, scope.symbols))
            each = Relation(body_at(extreme, index), "<=" if extreme.operator == "max" else ">=", extreme)
            goals, facts = [], [for_all(_renamed(extreme, index), each)]
            if name:
                goals, scope = scope.goals(nonempty(extreme)), scope.naming(name, integer=True)
                facts += [*range_at(extreme, Variable(name)), Relation(extreme, "==", body_at(extreme, Variable(name)))]
        case rule.Induction(claim, name):
            general = _binder(scope.read(claim, "p"), "all")
            goals, facts, defined = _induction(scope, general, name), conjuncts(general), True
        case rule.Tower(term):
            goals, facts = _tower(scope, _binder(scope.read(term), "E"))
        case _:
            assert_never(step)
    check_size(*facts)
    after, defining = (scope.knowing(*facts), []) if defined else scope.assuming(*facts)
    return Outcome(goals + defining, facts, after)


def subgoals(goal: Goal, justification: rule.Fix | rule.Split) -> list[Goal]:
    scope, claim = goal
    if isinstance(justification, rule.Fix):
        inner, defining = scope.inside(general := _binder(claim, "all"), justification.name)
        return defining + inner.goals(body_at(general, Variable(justification.name)))
    if not isinstance(on := scope.read(justification.on, "p"), Relation):
        raise Rejected("cases are told apart by one relation")
    return [*scope.defining(on), Goal(scope.knowing(on), claim), Goal(scope.knowing(negate(on)), claim)]


def theorem(scope: Scope, name: str) -> Sequent:
    if name in scope.theorems:
        return scope.theorems[name]
    insist(name in THEOREMS, f"there is no theorem {name!r:.60}")
    return read_sequent(THEOREMS[name])


def assignment(
    scope: Scope, sequent: Sequent, values: Mapping[str, str]
) -> tuple[dict[str, Expression | Lambda], list[Goal]]:
    """A value for each name of the sequent, and the goals that its integers are integers."""
    put: dict[str, Expression | Lambda] = {}
    goals = []
    for head, text in values.items():
        name, value = as_lambda(Definition(parse_term(head), parse_term(text)))
        scope.read(text, parameters=value.parameters)
        symbol = sequent.symbols.get(name)
        if not symbol or symbol.indices != len(value.parameters) or isinstance(parse_term(head), Apply):
            raise Rejected(f"there is no {head:.60} to give a value to")
        put[name] = value if value.parameters else value.body
        if symbol.kind == "integer":
            opaque = substitute(value.body, dict.fromkeys(value.parameters, Variable("#")))
            whole = scope.whole(opaque)
            insist(not (whole and value.parameters), f"{head:.60} must be an integer by its form")
            goals += whole
    insist(put.keys() == sequent.symbols.keys(), f"the names that need values are {', '.join(sequent.symbols):.200}")
    return put, goals


def _binder(term: Expression, *operators: str) -> Binder:
    if not (isinstance(term, Binder) and term.operator in operators):
        raise Rejected(f"{to_text(term):.100} is no {' or '.join(operators)} over an index")
    return term


def _renamed(binder: Binder, index: Variable) -> Binder:
    where = tuple(range_at(binder, index)[len(binder.ends) :])
    return Binder(binder.operator, index.name, binder.ends, body_at(binder, index), where)


def _linear(term: Expression, change: Callable[[Binder], Expression]) -> Expression:
    """In a linear combination, each product has its sum or expectation last, and each quotient has it on top."""
    match term:
        case Apply("add" | "sub" | "neg" as operator, operands):
            return Apply(operator, tuple(_linear(each, change) for each in operands))
        case Apply("mul", (*coefficients, last)):
            return Apply("mul", (*coefficients, _linear(last, change)))
        case Apply("div", (top, bottom)):
            return Apply("div", (_linear(top, change), bottom))
    return term if term == ZERO else change(_binder(term, "sum", "E"))


def _common_range(scope: Scope, sides: tuple[Expression, ...], name: str) -> tuple[list[Binder], Scope, list[Goal]]:
    """The binders of linear combinations, and the scope inside the range that they share."""
    binders: list[Binder] = []
    for side in sides:
        _linear(side, lambda binder: binders.append(binder) or ZERO)  # type: ignore[func-returns-value]
    insist(len({key(replace(binder, body=ZERO)) for binder in binders}) == 1, "the ranges are not all the same")
    insist(not binders[0].where or _conditioned_at(binders[0]), "only a conditional expectation may have conditions")
    return binders, *scope.inside(binders[0], name)


def _conditioned_at(binder: Binder) -> list[str]:
    """The outcomes u for which each of its conditions reads g(index) == g(u), so that some outcome meets them."""

    def is_met_at(outcome: str, condition: Expression) -> bool:
        is_equation = isinstance(condition, Relation) and condition.sign == "==" and binder.operator == "E"
        sides = children(condition)
        return is_equation and key(substitute(sides[0], {binder.index: Variable(outcome)})) == key(sides[1])

    return [u for u in variables_of(*binder.where) if u != binder.index and all(is_met_at(u, x) for x in binder.where)]


def _is_constant(binder: Binder) -> bool:
    return len(binder.ends) != 1 and binder.index not in variables_of(binder.body)


def _finiteness(scope: Scope, binders: list[Binder]) -> list[Goal]:
    return scope.goals(
        *dict.fromkeys(Apply("finite", (x,)) for x in binders if len(x.ends) < 2 and not _is_constant(x))
    )


def _termwise(scope: Scope, claim: Expression, name: str) -> tuple[list[Goal], list[Expression]]:
    """In the fact, the sum or the expectation of a constant is worked out."""
    if not isinstance(claim, Relation) or claim.sign == "!=":
        raise Rejected("only an equation or an inequality holds term by term")
    binders, inner, goals = _common_range(scope, children(claim), name)
    # What equals a combination of finite expectations is finite.
    solved = binders[:1] if claim.sign == "==" and claim.left == binders[0] and not binders[0].ends else []
    goals += _finiteness(scope, binders[len(solved) :])
    count: list[Expression] = []
    if len(binders[0].ends) == 2:
        low, high = binders[0].ends
        goals += scope.goals(nonempty(binders[0])) if len(claim.sign) == 1 else []
        count = [high if low == ONE else Apply("add", (Apply("sub", (high, low)), ONE))]
        if any(map(_is_constant, binders)):
            goals += scope.whole(low, high) + scope.goals(Relation(count[0], ">=", ZERO))

    def worked_out(binder: Binder) -> Expression:
        return binder if not _is_constant(binder) else Apply("mul", (*count, binder.body)) if count else binder.body

    left, right = (_linear(side, lambda binder: body_at(binder, Variable(name))) for side in children(claim))
    fact = Relation(_linear(claim.left, worked_out), claim.sign, _linear(claim.right, worked_out))
    return goals + inner.goals(Relation(left, claim.sign, right)), [*(Apply("finite", (x,)) for x in solved), fact]


def _dominated(scope: Scope, term: Binder, bound: Expression, name: str) -> tuple[list[Goal], list[Expression]]:
    binders, inner, goals = _common_range(scope, (term, bound), name)
    left, right = (_linear(side, lambda x: Apply("abs", (body_at(x, Variable(name)),))) for side in (term, bound))
    goals += _finiteness(scope, binders[1:]) + inner.goals(Relation(left, "<=", right))
    return goals, [Apply("finite", (term,))]


def _congruent(scope: Scope, left: str, right: str) -> tuple[list[Goal], list[Expression]]:
    """Of all propositions, only membership of a set passes on to equal parts."""
    if isinstance(parsed := parse_given(left), Apply) and parsed.operator == "in":
        first, second = scope.read(left, "p"), scope.read(right, "p")
        return scope.goals(first, *_equal_parts(first, second)), [second]
    first, second = scope.read(left), scope.read(right)
    return scope.goals(*_equal_parts(first, second)), [Relation(first, "==", second)]


def _equal_parts(first: Expression, second: Expression) -> list[Expression]:
    """Equations between numbers that make two terms of one form the same."""
    if isinstance(first, Binder) and isinstance(second, Binder):
        index = Variable(fresh_name(first.index, variables_of(first, second)))
        one, two = _renamed(first, index), _renamed(second, index)
        insist(one.operator == two.operator != "all", "the operators differ")
        ranges = _pairwise_equal(one.ends, two.ends) + _pairwise_equal(one.where, two.where)
        insist(index.name not in variables_of(*ranges), "the conditions on the index differ")
        return ranges + [for_all(one, each) for each in _pairwise_equal([one.body], [two.body])]
    match first, second:
        case (Apply(a), Apply(b)) | (Entry(a), Entry(b)) | (Relation(_, a), Relation(_, b)) if a == b != "finite":
            return _pairwise_equal(children(first), children(second))
    raise Rejected(f"{to_text(first):.100} and {to_text(second):.100} are not of one form")


def _pairwise_equal(firsts: Sequence[Expression], seconds: Sequence[Expression]) -> list[Expression]:
    insist(len(firsts) == len(seconds), "the terms have different numbers of parts")
    equations: list[Expression] = []
    for a, b in zip(firsts, seconds, strict=True):
        is_number = not (is_proposition(a) or any(isinstance(x, Binder) and x.operator == "vector" for x in (a, b)))
        if key(a) != key(b):
            equations += [Relation(a, "==", b)] if is_number else _equal_parts(a, b)
    return equations


def _branch(scope: Scope, term: Expression, holds: bool) -> tuple[list[Goal], list[Expression]]:
    match term:
        case Apply("if", (Relation() as condition, then, otherwise)):
            guard, value = (condition, then) if holds else (negate(condition), otherwise)
            return scope.goals(guard), [Relation(term, "==", value)]
    raise Rejected(f"{to_text(term):.100} has no branches")


def _induction(scope: Scope, general: Binder, name: str) -> list[Goal]:
    insist(general.ends and not general.where, "induction needs a range of integers, without conditions")
    low, index = general.ends[0], Variable(name)
    first, defining = scope.assuming(*range_at(general, low)[1:])
    before_last = replace(general, ends=(low, *(Apply("sub", (high, ONE)) for high in general.ends[1:])))
    inner, more = scope.inside(before_last, name)
    step = inner.knowing(body_at(general, index)).goals(body_at(general, Apply("add", (index, ONE))))
    return scope.whole(low) + defining + more + first.goals(body_at(general, low)) + step


def _tower(scope: Scope, outer: Binder) -> tuple[list[Goal], list[Expression]]:
    """The outer conditions, if there are any, must be among the inner ones."""
    index = Variable(fresh_name("w", {*scope.symbols, outer.index}))
    inner, coarse = _renamed(_binder(outer.body, "E"), index), _renamed(outer, index).where
    given = [children(condition)[0] for condition in inner.where]
    insist(outer.index in _conditioned_at(inner), "the inner expectation is not conditional at the outer outcome")
    insist(outer.index not in variables_of(inner.body, *given), "the inner term depends on the outer outcome")
    insist(not coarse or _conditioned_at(outer), "the outer conditions are not those of a conditional expectation")
    insist({key(children(x)[0]) for x in coarse} <= set(map(key, given)), "the outer conditions are not inner ones")
    whole = replace(inner, where=coarse)
    finite = for_all(outer, Apply("finite", (outer.body,))), Apply("finite", (outer,))
    return _finiteness(scope, [whole]), [*finite, Relation(outer, "==", whole)]
