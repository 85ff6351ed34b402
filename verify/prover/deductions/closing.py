"""The methods of no depth: a scalar step from a few relevant facts, a new index, and cases."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.checker.deductions.keys import key
from verify.checker.deductions.scope import FALSE
from verify.claims import deductions as rule
from verify.claims.errors import BadInput, Rejected
from verify.maths.definedness import partial_operations
from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Binder, Expression, Relation
from verify.maths.walking import children, negate, variables_of
from verify.prover.deductions.algebra import is_plain_sum
from verify.prover.deductions.atoms import atoms_of, bare_variables
from verify.prover.deductions.clock import OutOfTime
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.instances import instance, instances, undecided_guards
from verify.prover.deductions.tasks import Task
from verify.support.terms import linked
from verify.syntax.arithmetic import operands

MAX_ROUNDS = 12
MAX_ATOMS = 40


def by_scalar_step(task: Task) -> Reason | None:
    """First from facts about the goal's own atoms, and then from those that bring in further ones."""
    goal = task.goal
    if not (isinstance(goal, Relation) or operands(goal, "defined")):
        return None
    if isinstance(goal, Relation) and key(goal.left) == key(goal.right) and (reason := leaf(task, (), 0)):
        return reason
    if isinstance(goal, Relation) and is_plain_sum(goal):
        # Most such goals put an index in its range.
        plain = [fact for fact in task.frame.given if is_plain_sum(fact)]
        if reason := leaf(task, _connected(plain, [goal]), 0):
            return reason
        relations = _connected(task.frame.relations, [goal])
        if variables_of(goal) and goal.sign != "!=" and all(map(is_plain_sum, (*relations, *task.using))):
            return None
    for facts in _selections(task):
        if reason := leaf(task, facts):
            return reason
        if task.frame.search.leaves.ran_out and not task.effort.patient:
            task.frame.plausible.add((goal, task.using))
            break
    return None


def _selections(task: Task) -> Iterator[list[Expression]]:
    """More and more facts."""
    facts = relevant(task, [fact for fact in task.using if isinstance(fact, Relation)])
    # A sum's sign seldom matters unless a domain needs it, and keeps the scalar search from eliminating the sum.
    delicate = _atoms(*(y for x in (task.goal, *facts) for y in (*partial_operations(x), *operands(x, "defined"))))
    idle = [x for x in facts if isinstance(x, Relation) and x.right == ZERO and isinstance(x.left, Binder)]
    idle = [x for x in idle if x not in task.using and key(children(x)[0]) not in delicate]
    if idle and task.using:
        yield [fact for fact in facts if fact not in idle]
    yield facts
    for _ in range(1 + task.effort.thorough if task.effort.seconds else 0):
        before, facts = facts, relevant(task, facts, wider=True)
        if len(facts) > len(before):
            yield facts


def leaf(task: Task, facts: Sequence[Expression], seconds: float | None = None) -> Reason | None:
    """From just these facts, which the frame must know."""
    search, scope = task.frame.search, task.frame.scope
    wanted = task.effort.seconds if seconds is None else seconds
    seconds = min(wanted, search.seconds_left())
    facts = list({key(fact): scope.fact(fact) for fact in facts}.values())
    with suppress(Rejected, BadInput):
        if proof := search.leaves.proof(scope.scalar_problem(facts, task.goal)[0], seconds):
            return Reason(rule.Scalar(tuple(map(to_text, facts)), proof), task.frame.needs(facts))
    if seconds < wanted and search.leaves.ran_out:
        raise OutOfTime
    return None


def conclude(task: Task, *facts: Expression) -> Reason | None:
    """Where the facts are likely to give the goal by themselves."""
    plain = _connected([each for each in task.frame.relations if not atoms_of(each)], [task.goal, *facts])
    return leaf(task, [*facts, *plain], task.aside.effort.seconds) or task.close(*facts)


def relevant(task: Task, facts: Sequence[Expression], wider: bool = False) -> list[Expression]:
    """These facts, and those that can be gathered about their atoms and the goal's."""
    found = {key(fact): fact for fact in facts}
    atoms = _atoms(task.goal, *facts)
    if wider:
        names = set(variables_of(task.goal))
        for fact in task.frame.relations:
            own = _atoms(fact)
            shares = own.keys() & atoms.keys() or (own and not is_plain_sum(task.goal) and names & bare_variables(fact))
            # A goal without variables is false by now, and only a contradiction gives it.
            if shares or not (own or names):
                found.setdefault(key(fact), fact)
        found |= {key(fact): fact for fact in instances(task.aside, list(atoms.values()), wider=True)}
    asked: dict[int, int] = {}
    for _ in range(MAX_ROUNDS * len(task.frame.search.sources)):
        atoms = _atoms(task.goal, *found.values())
        # A later source is asked only once the earlier ones bring no further atom.
        due = [x for x in range(len(task.frame.search.sources)) if asked.get(x, 0) < len(atoms)]
        if not due or len(atoms) > MAX_ATOMS:
            break
        asked[due[0]] = len(atoms)
        gathering = task.aside.given(*found.values())
        for new in task.frame.search.sources[due[0]](gathering, list(atoms.values())):
            if isinstance(new, Relation):
                found.setdefault(key(new), new)
    atoms = _atoms(task.goal, *found.values())
    closed = [fact for fact in task.frame.relations if _atoms(fact).keys() <= atoms.keys()]
    found |= {key(fact): fact for fact in closed if atoms_of(fact)}
    found |= {key(fact): fact for fact in _connected(closed, [task.goal, *found.values()])}
    return list(found.values())


def _atoms(*terms: Expression) -> dict[str, Expression]:
    return {key(atom): atom for term in terms for atom in atoms_of(term)}


def _connected(facts: Sequence[Expression], terms: Sequence[Expression]) -> list[Expression]:
    """Those that share variables with the terms, or with one another in a chain, and those that have none."""
    reached = set(linked(facts, bare_variables, (name for term in terms for name in bare_variables(term))))
    return [fact for fact in facts if fact in reached or not bare_variables(fact)]


def by_fixing(task: Task) -> Reason | None:
    goal = task.goal
    return task.fix(task.frame.fresh(goal.index)) if isinstance(goal, Binder) else None


def by_cases(task: Task) -> Reason | None:
    """On the condition of an `if`, or one that guards a fact about the goal's entries."""
    if isinstance(task.goal, Binder) or not task.effort.seconds:
        return None
    atoms = list(_atoms(task.goal, *relevant(task, task.using)).values())
    conditions = [x for atom in atoms for x in operands(atom, "if")[:1]]
    for on in (*conditions, *undecided_guards(task, atoms)):
        if isinstance(on, Relation) and not task.holds(on) and not task.holds(negate(on)):
            return task.split(on)
    return None


def by_contradiction(task: Task) -> Reason | None:
    """From the conditions, the general ones taken at their ends, or by refuting one of them."""
    if task.goal != FALSE or task.frame.parent or task.using:
        return None
    facts = [each for fact in task.frame.given for each in _at_ends(task.aside, fact)]
    claims = (negate(fact) for fact in task.frame.assumed if isinstance(fact, Relation) and atoms_of(fact))
    return (task.close(*facts) if facts else None) or next(filter(None, map(task.through, claims)), None)


def _at_ends(task: Task, fact: Expression) -> Iterator[Expression]:
    if isinstance(fact, Relation):
        yield fact
    for end in fact.ends if isinstance(fact, Binder) else ():
        if found := instance(task, fact, end):
            yield from _at_ends(task, found)


def close_quickly(task: Task, facts: Facts) -> Reason | None:
    """First by routine steps from these facts and the conditions on their atoms, which is far quicker."""
    atoms = {key(atom) for term in (task.goal, *facts) for atom in atoms_of(term)}
    given = (x for x in task.frame.relations if atoms.issuperset(map(key, atoms_of(x))))
    stated = [*(x for x in facts if isinstance(x, Relation)), *given]
    return (leaf(task, stated, 0) if isinstance(task.goal, Relation) else None) or task.close(*facts)
