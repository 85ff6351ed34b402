"""What only expectations need: that they are finite, linear, and within bounds, and the tower rule."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Binder, Entry, Expression, Number, Operator, Relation, Variable
from verify.maths.walking import body_at, children, for_all, joined, parts, substitute, variables_of
from verify.prover.deductions.algebra import add, call, div, mul, simplify, slack, sub
from verify.prover.deductions.atoms import binders, mentions, on, put, put_inside
from verify.prover.deductions.citing import cite
from verify.prover.deductions.collecting import expand, linear_parts, separate
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.induction import by_induction
from verify.prover.deductions.instances import instance
from verify.prover.deductions.ranges import live
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import termwise
from verify.prover.deductions.vectors.exchanging import exchanged
from verify.prover.deductions.vectors.relaxations import Relaxation
from verify.prover.deductions.vectors.sizes import Sizes
from verify.prover.deductions.vectors.spans import Span, as_sums, limits, mean_of, towards_zero
from verify.support.terms import innermost


def by_finiteness(task: Task) -> Reason | None:
    """An expectation is finite if it is a combination of finite ones, or its body is bounded by theirs."""
    match task.goal:
        case Apply("finite", (Binder("E") as target,)):
            task = task.alone.at_depth(0)
            for attempt in (_instantiated, _over_terms, _by_tower, _as_combination, _bounded, _dominated):
                attempt(task, Span(task.frame, target), target)
                if task.frame.knows(task.goal):
                    return Reason(rule.Known(), task.frame.needs([task.goal]))
    return None


def _finite(task: Task, span: Span) -> list[Binder]:
    """Those over the span that are known to be finite."""
    for fact in task.frame.given:
        if isinstance(inner := innermost(fact), Apply) and inner.operator == "finite":
            _instances(task, fact)
    known = (fact for frame in task.frame.chain for fact in frame.facts.values())
    found = [fact.arguments[0] for fact in known if isinstance(fact, Apply) and fact.operator == "finite"]
    return [each for each in found if isinstance(each, Binder) and span.has(each)]


def _instances(task: Task, fact: Expression) -> None:
    if isinstance(fact, Binder) and not mentions(fact.body, fact.index) and not fact.where:
        if found := instance(task.aside, fact, fact.ends[0] if fact.ends else ZERO):
            _instances(task, found)
    elif isinstance(fact, Binder):
        for place in task.frame.places_for(fact):
            if found := instance(task.aside, fact, place):
                _instances(task, found)


def _instantiated(task: Task, span: Span, target: Binder) -> None:
    _finite(task, span)


def _as_combination(task: Task, span: Span, target: Binder) -> None:
    """By elimination, where each pivot is a number if one is."""
    Row = dict[str, Expression]
    known = _finite(task, span)
    rows: list[tuple[Row, Row]] = []
    for binder in [span.of(ONE), *known, target]:
        row = {key(part): times for times, part in linear_parts(span.body(binder), span.varies)}
        origin: Row = {key(binder): ONE}
        for other, source in rows:
            pivot = min(other, key=lambda name: not isinstance(other[name], Number))
            if pivot in row:
                times = div(row[pivot], other[pivot])
                row, origin = (_less(x, times, y) for x, y in ((row, other), (origin, source)))
        if row:
            rows.append((row, origin))
        elif binder is target:
            terms = [call("mul", mul(-1, origin[key(x)]), x) for x in (span.of(ONE), *known) if key(x) in origin]
            termwise(task, target, "==", joined("add", terms) if terms else ZERO)


def _less(row: dict[str, Expression], times: Expression, other: dict[str, Expression]) -> dict[str, Expression]:
    changed = {name: add(*expand(sub(row.get(name, ZERO), mul(times, each)))) for name, each in other.items()}
    return {name: each for name, each in (row | changed).items() if each != ZERO}


def _bounded(task: Task, span: Span, target: Binder) -> None:
    if target.where:
        return
    inside, body = Task(task.frame.inside(target, span.name), task.goal, task.effort), span.body(target)
    if (size := Sizes(inside, span.name).of(body)) and cite(inside, "size-of-bound", {"a": body, "A": size}):
        task.take(rule.Dominated(to_text(target), to_text(span.of(size)), span.name))


def _dominated(task: Task, span: Span, target: Binder) -> None:
    body, known = span.body(target), _finite(task, span)
    options = [[span.of(size)] for size in [_size(span, body)] if size is not None]
    options += [[span.of(ONE), *each] for count in (1, 2) for each in combinations(known, count)]
    for option in options:
        claim = Relation(call("abs", body), "<=", add(*(call("abs", span.body(each)) for each in option)))
        step = rule.Dominated(to_text(target), to_text(joined("add", option)), span.name)
        if span.suggests(claim) and task.take(step):
            return


def _size(span: Span, term: Expression) -> Expression | None:
    """A constant that its absolute value does not exceed."""
    if not span.varies(term):
        return call("abs", term)
    match term:
        case Apply("if", (_, *operands)) | Apply("add" | "sub" | "neg" | "abs" | "min" | "max", operands):
            operator: Operator = "add"
        case Apply("mul" | "exp" | "sqrt" as operator, operands):
            pass
        case Apply("pow" | "div" as operator, (base, other)) if not span.varies(other):
            size = _size(span, base)
            return size and call(operator, size, call("abs", other))
        case _:
            lows, highs = limits(span, term)
            return simplify(call("max", mul(-1, lows[0]), highs[0])) if lows and highs else None
    sizes = [size for each in operands if (size := _size(span, each)) is not None]
    return simplify(call(operator, *sizes, *[0] * (operator == "add"))) if len(sizes) == len(operands) else None


def _by_tower(task: Task, span: Span, target: Binder) -> None:
    """A conditional expectation is finite where the plain one is, and so is its expectation."""
    if isinstance(target.body, Binder) and target.body.where:
        task.take(rule.Tower(to_text(target)))
    for outcome in set(variables_of(*target.where)) - {target.index}:
        if outcome in task.frame.symbols and task.frame.symbols[outcome].kind == "real":
            for fact in task.take(rule.Tower(to_text(Binder("E", outcome, (), target)))) or ():
                if isinstance(fact, Binder):
                    instance(task, fact, Variable(outcome))


def _over_terms(task: Task, span: Span, target: Binder) -> None:
    if isinstance(target.body, Binder) and target.body.operator == "sum" and not target.where:
        exchanged(task, target, target.body)


def towers(frame: Frame, excess: Expression) -> Iterator[Relaxation]:
    """Write each expectation as that of a conditional one, given what the statement conditions on."""
    conditional = [x for x in parts(excess, *frame.search.root.assumed) if isinstance(x, Binder) and x.operator == "E"]
    outcome, inner = Variable(frame.fresh("w", excess)), Variable(frame.fresh("v", excess))
    givens = {tuple(substitute(children(x)[0], {each.index: inner}) for x in each.where): 0 for each in conditional}
    times = [Variable(name) for name in frame.fixed if frame.symbols[name].kind == "integer"]
    for general in filter(None, givens):
        free = set(variables_of(*general)) - {*frame.symbols, inner.name}
        if free and not times:
            continue
        given = [substitute(each, dict.fromkeys(free, times[-1])) if free else each for each in general]
        where = tuple(Relation(each, "==", substitute(each, {inner.name: outcome})) for each in given)
        changed, steps = excess, []
        for binder in binders(excess, "E"):
            nested = Binder("E", inner.name, (), body_at(binder, inner), where)
            if not binder.where and mentions(Span(frame, nested).body(nested), Span(frame, nested).name):
                steps.append(rule.Tower(to_text(tower := Binder("E", outcome.name, (), nested))))
                changed = put(changed, binder, tower)
        if steps:
            yield Relaxation(changed, partial(_all_taken, steps), 0.5, same=True)


def _all_taken(steps: list[rule.Tower], task: Task) -> Facts | None:
    found = [task.alone.at_depth(0).take(step) for step in steps]
    return [x for facts in found for x in facts or () if isinstance(x, Relation)] if all(found) else None


def congruences(task: Task, atoms: Facts) -> Iterator[Expression]:
    """Inside a conditional expectation, what depends only on the given variables is as it is outside."""
    for frame in task.frame.chain[1:]:
        equations = [x for x in frame.assumed if isinstance(x, Relation) and x.sign == "==" and frame.names]
        for atom in atoms if equations and frame.symbols[frame.names[0]].kind == "real" else ():
            outside = atom
            for equation in equations:
                outside = put_inside(outside, equation.left, equation.right)
            if key(outside) != key(atom) and all(key(atom) != key(each.left) for each in equations):
                yield from task.alone.take(rule.Congruent(to_text(atom), to_text(outside))) or ()


def linearity(task: Task, atoms: Facts) -> Iterator[Expression]:
    """An expectation is written in the others, if it is one by the tower rule, or a combination of them."""
    present = live(task, atoms, "E")
    for binder in (each for each in present if isinstance(each.body, Binder) and each.body.where and len(present) > 1):
        facts = task.alone.take(rule.Tower(to_text(binder))) or ()
        yield from (x for x in facts if isinstance(x, Relation) and key(x.right) in map(key, present))
    for binder in present if len(present) > 1 else ():
        span = Span(task.frame, binder)
        terms = [(times, span.of(part)) for times, part in linear_parts(span.body(binder), span.varies)]
        others = {key(each) for each in (span.of(ONE), *present) if each is not binder}
        if terms and all(key(each) in others for _, each in terms):
            yield from termwise(task, binder, "==", joined("add", [call("mul", *each) for each in terms])) or ()


def means(task: Task, atoms: Facts) -> Iterator[Expression]:
    """A mean lies between the bounds of what is averaged. Those of a random variable are therefore in order."""
    root = task.frame.search.root
    random = [name for name, symbol in root.symbols.items() if symbol.random and symbol.indices == 1]
    present = [
        x for x in live(task, atoms, "sum", "E") if len(x.ends) != 1 and set(variables_of(x)) <= root.symbols.keys()
    ]
    plain = [Binder("E", "w", (), Entry(name, (Variable("w"),))) for name in random]
    for mean, is_present in (*((x, True) for x in present), *((x, False) for x in plain)):
        outside = Task(root, task.goal, task.effort)
        facts = root.first_time((means, mean, is_present), partial(_between, outside, mean, is_present)) or []
        root.remember(facts)
        yield from facts


def _between(task: Task, mean: Binder, is_wanted: bool) -> list[Expression]:
    span = Span(task.frame, mean)
    if (entry := mean_of(span, mean)) is None:
        return []
    weights = span.of(div(span.body(mean), entry))
    lows, highs = ([call("mul", x, weights) for x in each] for each in limits(span, entry))
    pairs = [*product(lows, [mean]), *product([mean], highs)] if is_wanted else list(product(lows, highs))
    return [x for a, b in pairs if is_wanted or variables_of(a, b) for x in termwise(task, a, "<=", b) or ()]


def by_taking_expectations(task: Task) -> Reason | None:
    """Of a condition that holds at every outcome, if it has all of the goal's expectations in it and known ones."""
    wanted = set(map(key, binders(task.goal, "E")))
    for fact in task.frame.assumed if wanted and not task.frame.parent and not task.using else ():
        match fact:
            case Binder("all", _, (), Relation(_, sign) as relation) if sign in ("<=", ">=", "=="):
                span = Span(task.frame, replace(fact, operator="E"))
                terms = as_sums(span, body_at(replace(fact, body=slack(relation)), span.index))
                means = {key(each) for _, each in terms if span.varies(each.body)}
                if wanted < means <= {key(each) for each in _finite(task, span)}:
                    facts = span.termwise(task, terms, towards_zero(relation))
                    if facts and (reason := task.close(*facts)):
                        return reason
    return None


def by_total_expectation(task: Task) -> Reason | None:
    """Conditions on the conditional expectations of a process give recursions for its plain ones."""
    root = task.frame.search.root
    if task.frame is not root or not binders(task.goal, "E"):
        return None
    known = len(root.remembered)
    for fact in root.assumed:
        match fact:
            case Binder("all", outcome, (), Binder("all", _, (_, _), Relation() as relation) as time):
                if any(each.where for each in binders(relation, "E")):
                    left, right = (_plain(x, outcome) for x in children(relation))
                    root.remember(task.alone.show(for_all(time, Relation(left, relation.sign, right))) or ())
    return by_induction(task) if len(root.remembered) > known else None


def _plain(term: Expression, outcome: str) -> Expression:
    """Its expectation, with constant factors outside."""
    times, part = separate(term, on(outcome))
    if isinstance(part, Binder) and part.operator == "E":
        return mul(times, replace(part, where=()))
    return mul(times, Binder("E", outcome, (), part)) if part != ONE else times
