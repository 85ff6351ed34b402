"""What only expectations need: that they are linear and within bounds, and the tower rule."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from msgspec.structs import replace

from verify.checker.deductions.keys import key
from verify.claims import deductions as rule
from verify.maths.printing import to_text
from verify.maths.terms import ONE, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import body_at, children, for_all, parts, substitute, variables_of
from verify.prover.deductions.algebra import call, div, mul
from verify.prover.deductions.atoms import binders, mentions, on, put, put_inside
from verify.prover.deductions.collecting import combined, linear_parts, separate
from verify.prover.deductions.frames import Facts, Frame, Reason
from verify.prover.deductions.induction import by_induction
from verify.prover.deductions.ranges import live
from verify.prover.deductions.relations import slack, towards_zero
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import termwise
from verify.prover.deductions.vectors.domains import Domain, as_sums, limits, mean_of
from verify.prover.deductions.vectors.finiteness import finite_means
from verify.prover.deductions.vectors.relaxations import Relaxation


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
            if not binder.where and mentions(Domain(frame, nested).body(nested), Domain(frame, nested).name):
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
        domain = Domain(task.frame, binder)
        terms = [(times, domain.of(part)) for times, part in linear_parts(domain.body(binder), domain.varies)]
        others = {key(each) for each in (domain.of(ONE), *present) if each is not binder}
        if terms and all(key(each) in others for _, each in terms):
            yield from termwise(task, binder, "==", combined(terms)) or ()


def means(task: Task, atoms: Facts) -> Iterator[Expression]:
    """A mean lies between the bounds of what is averaged. Those of a random variable are therefore in order."""
    root = task.frame.search.root
    random = [name for name, symbol in root.symbols.items() if symbol.random and symbol.indices == 1]
    present = [
        x for x in live(task, atoms, "sum", "E") if len(x.ends) != 1 and set(variables_of(x)) <= root.symbols.keys()
    ]
    plain = [Binder("E", "w", (), Entry(name, (Variable("w"),))) for name in random]
    for mean, is_present in (*((x, True) for x in present), *((x, False) for x in plain)):
        facts = root.first_time((means, mean, is_present), partial(_between, task.within(root), mean, is_present)) or []
        root.remember(facts)
        yield from facts


def _between(task: Task, mean: Binder, is_wanted: bool) -> list[Expression]:
    domain = Domain(task.frame, mean)
    if (entry := mean_of(domain, mean)) is None:
        return []
    weights = domain.of(div(domain.body(mean), entry))
    lows, highs = ([call("mul", x, weights) for x in each] for each in limits(domain, entry))
    pairs = [*product(lows, [mean]), *product([mean], highs)] if is_wanted else list(product(lows, highs))
    return [x for a, b in pairs if is_wanted or variables_of(a, b) for x in termwise(task, a, "<=", b) or ()]


def by_taking_expectations(task: Task) -> Reason | None:
    """Of a condition that holds at every outcome, if it has all of the goal's expectations in it and known ones."""
    wanted = set(map(key, binders(task.goal, "E")))
    for fact in task.frame.assumed if wanted and not task.frame.parent and not task.using else ():
        match fact:
            case Binder("all", _, (), Relation(_, sign) as relation) if sign in ("<=", ">=", "=="):
                domain = Domain(task.frame, replace(fact, operator="E"))
                terms = as_sums(domain, body_at(replace(fact, body=slack(relation)), domain.index))
                means = {key(each) for _, each in terms if domain.varies(each.body)}
                if wanted < means <= {key(each) for each in finite_means(task, domain)}:
                    facts = domain.termwise(task, terms, towards_zero(relation))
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
