"""A bound on the size of a random term that is the same at every outcome, from the bounds on its entries."""

from functools import reduce

from msgspec.structs import replace

from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Relation, Variable
from verify.maths.walking import body_at
from verify.prover.deductions.algebra import call, mul
from verify.prover.deductions.atoms import mentions
from verify.prover.deductions.citing import cite
from verify.prover.deductions.closing import conclude, leaf
from verify.prover.deductions.frames import Facts, Reason
from verify.prover.deductions.instances import instances
from verify.prover.deductions.relations import slack
from verify.prover.deductions.solving import isolated
from verify.prover.deductions.tasks import Task
from verify.prover.deductions.totals import termwise

Values = dict[str, Expression]

MAX_EQUATIONS = 3
"""How many may be followed, one after another, from an entry to what it equals."""


class Sizes:
    """Each bound that it returns is proved: the task's frame then knows that `abs(term) <= bound`."""

    def __init__(self, task: Task, outcome: str, equations: int = MAX_EQUATIONS) -> None:
        self.task, self.outcome, self.equations = task, outcome, equations

    def of(self, term: Expression) -> Expression | None:
        if not mentions(term, self.outcome):
            return self._cited("itself", {"a": term})
        match term:
            case Apply("add" | "sub" | "mul" | "min" | "max" as operator, (*first, last)) if first:
                return self._by_lemma(operator, a=reduce(lambda x, y: Apply(operator, (x, y)), first), b=last)
            case Apply("neg" | "abs" | "exp" as operator, (operand,)):
                return self._by_lemma(operator, a=operand)
            case Apply("pow", (base, Number(value))) if value == 2:
                return self._by_lemma("square", a=base)
            case Apply("div", (top, bottom)) if not mentions(bottom, self.outcome) and (size := self.of(top)):
                return self._cited("div", {"a": top, "A": size, "b": bottom})
            case Apply("if", (Relation(left, sign, right), then, otherwise)):
                x, y = (right, left) if sign[0] == "<" else (left, right)
                return self._by_lemma(f"if-{sign.replace('<', '>')}", {"x": x, "y": y}, a=then, b=otherwise)
            case Binder("sum", _, (_, _), _, ()):
                return self._of_sum(term)
            case Entry():
                return self._of_entry(term)
        return None

    def _by_lemma(self, operator: str, others: Values | None = None, **operands: Expression) -> Expression | None:
        values = operands | (others or {})
        for name, operand in operands.items():
            if (size := self.of(operand)) is None:
                return None
            values[name.upper()] = size
        return self._cited(operator, values)

    def _cited(self, operator: str, values: Values) -> Expression | None:
        facts = cite(self.task, f"size-of-{operator}", values)
        return facts[0].right if facts and isinstance(facts[0], Relation) else None

    def _shown(self, term: Expression, size: Expression, facts: Facts) -> Expression | None:
        return size if self.task.show(_within(term, size), lambda task: conclude(task, *facts)) else None

    def _of_sum(self, total: Binder) -> Expression | None:
        name = self.task.frame.fresh("t")
        body = body_at(total, Variable(name))
        inside = self.task.within(self.task.frame.inside(total, name))
        if (size := Sizes(inside, self.outcome, self.equations).of(body)) is None:
            return None
        most = replace(total, index=name, body=size)

        def by_size(task: Task) -> Reason | None:
            return task.prove() if task.frame is self.task.frame else leaf(task, [_within(body, size)])

        sides = [termwise(self.task, side, "<=", most, by_size) for side in (total, call("neg", total))]
        facts = [fact for side in sides for fact in side or ()]
        return self._shown(total, facts[0].right, facts) if all(sides) and isinstance(facts[0], Relation) else None

    def _of_entry(self, entry: Entry) -> Expression | None:
        stated = [x for x in instances(self.task, [entry], wider=True) if isinstance(x, Relation)]
        limits = {}
        for fact in stated:
            limit = isolated(slack(fact), entry) or isolated(slack(fact), call("abs", entry))
            if limit is not None and not mentions(limit, self.outcome):
                limits[fact] = limit
        sizes = [mul(sign, limit) for limit in limits.values() for sign in (1, -1)]
        if sizes and (size := self._shown(entry, call("max", *sizes), list(limits))):
            return size
        for fact in stated if self.equations else ():
            deeper = Sizes(self.task, self.outcome, self.equations - 1)
            if fact.sign == "==" and fact.left == entry and (size := deeper.of(fact.right)):
                return self._shown(entry, size, [fact, _within(fact.right, size)])
        return None


def _within(term: Expression, size: Expression) -> Relation:
    return Relation(call("abs", term), "<=", size)
