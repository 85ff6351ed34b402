"""The rules, with their side conditions. Nothing here searches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from verify.checker.proofs import steps
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.derivatives import derivative
from verify.checker.proofs.forms import Form
from verify.checker.proofs.limits import MAX_DEPTH, MAX_SOLVER_LEAVES, spend, within
from verify.checker.proofs.normalise import NotEvident, Reader
from verify.checker.proofs.smt import counterexample_query
from verify.checker.ruling import AskZ3, insist
from verify.claims import proofs
from verify.claims.errors import Rejected
from verify.claims.proofs import Argument, Fact, Proof
from verify.maths.grammar import parse_term
from verify.maths.terms import Expression, Problem


class Replay:
    """Each method raises `Rejected` unless the proof is right."""

    def __init__(self, ask_z3: AskZ3) -> None:
        self.ask_z3 = ask_z3
        self.solver_leaves = 0
        self.depth = 0

    def problem(self, problem: Problem, proof: Proof) -> None:
        context = self.learn(steps.conditions(problem), proof.facts)
        if not proof.goals:
            insist(context.absurd, "the facts do not evidently contradict the conditions")
            return
        goals = steps.goals(problem, context)
        insist(len(goals) == len(proof.goals), f"the proof has {len(proof.goals)} arguments for {len(goals)} goals")
        for goal, argument in zip(goals, proof.goals, strict=True):
            self.establish(context, goal, argument)

    def learn(self, context: Context, facts: Sequence[Fact]) -> Context:
        for fact in facts:
            context = steps.assume(context, self.derive(context, fact))
        return context

    def establish(self, context: Context, goal: Inequality, argument: Argument, role: str = "") -> None:
        """The goal, which is defined at every point of the context, holds there. Its role is for those who narrate."""
        with self._deeper():
            self.argue(*steps.enter(context, goal), argument)

    def argue(self, context: Context, goal: Inequality, argument: Argument) -> None:
        match argument:
            case proofs.Evident():
                if not context.shows(goal):
                    raise NotEvident(goal)
            case proofs.Simplify(then):
                self.establish(context, Inequality(context.sign_equivalent(goal.form), goal.strict), then)
            case proofs.Combine(products, rest, divisor):
                divided = Inequality(steps.quotient(context, goal.form, _read(context, divisor)), goal.strict)
                facts = [[self.derive(context, fact) for fact in product] for product in products]
                self.establish(context, steps.rest(divided, facts), rest, "The rest")
            case proofs.Have(known, then):
                self.establish(self.learn(context, known), goal, then)
            case proofs.Cases(on, nonnegative, negative):
                form = _read(context, on)
                self.case(context, Inequality(form), goal, nonnegative)
                self.case(context, Inequality(-form, strict=True), goal, negative)
            case proofs.Rewrite():
                self._rewrite(context, goal, argument)
            case proofs.Concave():
                self._concave(context, goal, argument)
            case proofs.MeanValue():
                insist(steps.mean_value_shows(context, goal), f"the mean value theorem does not give {goal!s:.300}")
            case proofs.Solver(known):
                self.solver_leaves += 1
                within(self.solver_leaves, MAX_SOLVER_LEAVES, "questions for z3")
                query = counterexample_query(context, [self.derive(context, fact) for fact in known], goal)
                insist(self.ask_z3(query), f"z3 does not confirm that {goal!s:.300}")
            case _:
                raise Rejected("this is no argument")

    def case(self, context: Context, assumption: Inequality, goal: Inequality, argument: Argument) -> None:
        self.establish(steps.assume(context, assumption), goal, argument)

    def derive(self, context: Context, fact: Fact) -> Inequality:
        """An inequality that is defined and true at every point of the context."""
        with self._deeper():
            match fact:
                case str():
                    form = _read(context, fact)
                    Reader(context).need(form, strict=False)
                    return Inequality(form, strict=context.shows(Inequality(form, strict=True)))
                case proofs.Shown(claim, by, strict):
                    shown = Inequality(_read(context, claim), strict)
                    self.establish(context, shown, by)
                    return shown
                case proofs.Lemma():
                    return self._lemma(context, fact)
                case proofs.Increasing():
                    return self._increasing(context, fact)
        raise Rejected("this is no fact")

    def _lemma(self, context: Context, lemma: proofs.Lemma) -> Inequality:
        reader, premises, conclusion = steps.instance(context, lemma.name, [_read(context, x) for x in lemma.values])
        insist(len(lemma.premises) == len(premises), f"the lemma {lemma.name} has {len(premises)} premises")
        for premise, argument in zip(premises, lemma.premises, strict=True):
            (goal,) = steps.inequalities(reader, premise)
            self.establish(reader.context, goal, argument, "Premise")
            reader = Reader(reader.context.knowing(goal), reader.values)
        return steps.inequalities(reader, conclusion)[0]

    def _rewrite(self, context: Context, goal: Inequality, rule: proofs.Rewrite) -> None:
        value, old = _read(context, rule.value), _read(context, rule.old)
        if old.atom is None:
            raise Rejected(f"{rule.old!r:.100} is not an atom")
        wider = steps.named(context, rule.name, value) if rule.name else context
        new = _parse(rule.new)
        written_out = Reader(context, {rule.name: value}).read(new)
        insist(steps.vanishes(context, written_out - old), f"{rule.new!r:.100} is not evidently {old!s:.100}")
        self.establish(*steps.replace(wider, goal, old.atom, Reader(wider, known_defined=True).read(new)), rule.then)

    def _segment(self, context: Context, segment: proofs.Segment) -> tuple[Form, Form, Form, Context]:
        """A function that is defined on the closed segment, both ends, and the context of the open segment."""
        low, high = _read(context, segment.low), _read(context, segment.high)
        whole = steps.along(steps.introduce(context, segment.variable), segment.variable, low, high, strict=False)
        whole = self.learn(whole, segment.facts)
        inside = steps.along(whole, segment.variable, low, high, strict=True)
        return _read(whole, segment.function), low, high, inside

    def _increasing(self, context: Context, rule: proofs.Increasing) -> Inequality:
        name = rule.segment.variable
        function, low, high, inside = self._segment(context, rule.segment)
        self.establish(context, Inequality(high - low, rule.strict), rule.ordered, "Order")
        self.establish(inside, Inequality(derivative(inside, function, name), rule.strict), rule.slope, "Slope")
        rise = steps.value_at(context, function, name, high) - steps.value_at(context, function, name, low)
        return Inequality(rise, rule.strict)

    def _concave(self, context: Context, goal: Inequality, rule: proofs.Concave) -> None:
        name, at = rule.segment.variable, _read(context, rule.at)
        function, low, high, inside = self._segment(context, rule.segment)
        self.establish(context, Inequality(at - low), rule.above_low, "Order")
        self.establish(context, Inequality(high - at), rule.below_high, "Order")
        is_goal = steps.vanishes(context, steps.value_at(context, function, name, at) - goal.form)
        insist(is_goal, f"the concave function does not give {goal.form!s:.300}")
        bend = -derivative(inside, derivative(inside, function, name), name)
        self.establish(inside, Inequality(bend), rule.bend, "Concavity")
        for end, argument in ((low, rule.at_low), (high, rule.at_high)):
            at_end = Inequality(steps.value_at(context, function, name, end), goal.strict)
            self.establish(context, at_end, argument, "At an end")

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self.depth += 1
        within(self.depth, MAX_DEPTH, "rules inside one another")
        yield
        self.depth -= 1


def _parse(text: str) -> Expression:
    spend(10 + len(text))
    return parse_term(text)


def _read(context: Context, text: str) -> Form:
    return Reader(context).read(_parse(text))
