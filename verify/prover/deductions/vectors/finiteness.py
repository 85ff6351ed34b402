"""That an expectation is finite."""

from itertools import combinations

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Expression, Number, Operator, Relation, Variable
from verify.maths.walking import joined, variables_of
from verify.prover.deductions.algebra import add, call, div, mul, simplify, sub
from verify.prover.deductions.atoms import mentions
from verify.prover.deductions.citing import cite
from verify.prover.deductions.collecting import expand, linear_parts
from verify.prover.deductions.frames import Reason
from verify.prover.deductions.instances import instance
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import termwise
from verify.prover.deductions.vectors.domains import Domain, limits
from verify.prover.deductions.vectors.exchanging import exchanged
from verify.prover.deductions.vectors.sizes import Sizes
from verify.support.terms import innermost


def by_finiteness(task: Task) -> Reason | None:
    """An expectation is finite if it is a combination of finite ones, or its body is bounded by theirs."""
    match task.goal:
        case Apply("finite", (Binder("E") as target,)):
            task = task.alone.at_depth(0)
            for attempt in (_instantiated, _over_terms, _by_tower, _as_combination, _bounded, _dominated):
                attempt(task, Domain(task.frame, target), target)
                if reason := task.known():
                    return reason
    return None


def finite_means(task: Task, domain: Domain) -> list[Binder]:
    """Those over the domain that are known to be finite."""
    for fact in task.frame.given:
        if isinstance(inner := innermost(fact), Apply) and inner.operator == "finite":
            _instances(task, fact)
    known = (fact for frame in task.frame.chain for fact in frame.facts.values())
    found = [fact.arguments[0] for fact in known if isinstance(fact, Apply) and fact.operator == "finite"]
    return [each for each in found if isinstance(each, Binder) and domain.has(each)]


def _instances(task: Task, fact: Expression) -> None:
    if isinstance(fact, Binder) and not mentions(fact.body, fact.index) and not fact.where:
        if found := instance(task.aside, fact, fact.ends[0] if fact.ends else ZERO):
            _instances(task, found)
    elif isinstance(fact, Binder):
        for place in task.frame.places_for(fact):
            if found := instance(task.aside, fact, place):
                _instances(task, found)


def _instantiated(task: Task, domain: Domain, target: Binder) -> None:
    """A general fact may say so at the indices that are fixed."""
    finite_means(task, domain)


def _as_combination(task: Task, domain: Domain, target: Binder) -> None:
    """By elimination, where each pivot is a number if one is."""
    Row = dict[str, Expression]
    known = finite_means(task, domain)
    rows: list[tuple[Row, Row]] = []
    for binder in [domain.of(ONE), *known, target]:
        row = {key(part): times for times, part in linear_parts(domain.body(binder), domain.varies)}
        origin: Row = {key(binder): ONE}
        for other, source in rows:
            pivot = min(other, key=lambda name: not isinstance(other[name], Number))
            if pivot in row:
                times = div(row[pivot], other[pivot])
                row, origin = (_less(x, times, y) for x, y in ((row, other), (origin, source)))
        if row:
            rows.append((row, origin))
        elif binder is target:
            terms = [call("mul", mul(-1, origin[key(x)]), x) for x in (domain.of(ONE), *known) if key(x) in origin]
            termwise(task, target, "==", joined("add", terms) if terms else ZERO)


def _less(row: dict[str, Expression], times: Expression, other: dict[str, Expression]) -> dict[str, Expression]:
    changed = {name: add(*expand(sub(row.get(name, ZERO), mul(times, each)))) for name, each in other.items()}
    return {name: each for name, each in (row | changed).items() if each != ZERO}


def _bounded(task: Task, domain: Domain, target: Binder) -> None:
    if target.where:
        return
    inside, body = task.within(task.frame.inside(target, domain.name)), domain.body(target)
    if (size := Sizes(inside, domain.name).of(body)) and cite(inside, "size-of-bound", {"a": body, "A": size}):
        task.take(rule.Dominated(to_text(target), to_text(domain.of(size)), domain.name))


def _dominated(task: Task, domain: Domain, target: Binder) -> None:
    body, known = domain.body(target), finite_means(task, domain)
    options = [[domain.of(size)] for size in [_size(domain, body)] if size is not None]
    options += [[domain.of(ONE), *each] for count in (1, 2) for each in combinations(known, count)]
    for option in options:
        claim = Relation(call("abs", body), "<=", add(*(call("abs", domain.body(each)) for each in option)))
        step = rule.Dominated(to_text(target), to_text(joined("add", option)), domain.name)
        if domain.suggests(claim) and task.take(step):
            return


def _size(domain: Domain, term: Expression) -> Expression | None:
    """A constant that its absolute value does not exceed."""
    if not domain.varies(term):
        return call("abs", term)
    match term:
        case Apply("if", (_, *operands)) | Apply("add" | "sub" | "neg" | "abs" | "min" | "max", operands):
            operator: Operator = "add"
        case Apply("mul" | "exp" | "sqrt" as operator, operands):
            pass
        case Apply("pow" | "div" as operator, (base, other)) if not domain.varies(other):
            size = _size(domain, base)
            return size and call(operator, size, call("abs", other))
        case _:
            lows, highs = limits(domain, term)
            return simplify(call("max", mul(-1, lows[0]), highs[0])) if lows and highs else None
    sizes = [size for each in operands if (size := _size(domain, each)) is not None]
    return simplify(call(operator, *sizes, *[0] * (operator == "add"))) if len(sizes) == len(operands) else None


def _by_tower(task: Task, domain: Domain, target: Binder) -> None:
    """A conditional expectation is finite where the plain one is, and so is its expectation."""
    if isinstance(target.body, Binder) and target.body.where:
        task.take(rule.Tower(to_text(target)))
    for outcome in set(variables_of(*target.where)) - {target.index}:
        if outcome in task.frame.symbols and task.frame.symbols[outcome].kind == "real":
            for fact in task.take(rule.Tower(to_text(Binder("E", outcome, (), target)))) or ():
                if isinstance(fact, Binder):
                    instance(task, fact, Variable(outcome))


def _over_terms(task: Task, domain: Domain, target: Binder) -> None:
    if isinstance(target.body, Binder) and target.body.operator == "sum" and not target.where:
        exchanged(task, target, target.body)
