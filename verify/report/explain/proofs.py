"""A scalar proof for a person to read. It is told while the checker's rules replay it, so it shows what was checked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from verify.checker.deductions.scope import FALSE
from verify.checker.proofs import replay, steps
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.factors import factorise
from verify.checker.proofs.forms import product
from verify.checker.proofs.normalise import Reader
from verify.checker.proofs.rules import Replay
from verify.checker.theorems import LEMMAS
from verify.claims import proofs
from verify.claims.errors import Rejected
from verify.claims.inequalities import InequalityStatement
from verify.claims.proofs import Argument, Fact, Proof
from verify.maths.grammar import parse_term
from verify.maths.terms import Apply, Problem, Relation, Variable
from verify.maths.walking import substitute
from verify.report.explain import theorems
from verify.report.explain.folding import Folder
from verify.report.explain.known import Known, all_steps, evident
from verify.report.explain.notation import Notation
from verify.report.explain.outline import Outline, Phrase, Step, by, listed
from verify.report.explain.outline_text import as_text
from verify.report.explain.phrasing import Phrasing, Told, new_steps


def describe(problem: Problem, proof: Proof) -> str:
    """With every step. Raises `Rejected` if the proof is wrong; whether z3 agrees is for the checker to ask."""
    replay(problem, proof, ask_z3=lambda query: True)
    return as_text(outline(problem, proof), full=True)


def outline(problem: Problem, proof: Proof, statement: InequalityStatement | None = None) -> Outline:
    """Of a proof that the checker has accepted."""
    notation = Notation.of(statement) if statement else Notation.of_problem(problem)
    hypotheses = [Step(notation.shown(each)) for each in problem.conditions]
    told = tell(problem, proof, notation, [(each,) for each in hypotheses])
    goals = list(map(notation.shown, problem.goals)) if proof.goals else [FALSE]
    return notation.outline("Proof" if proof.goals else "Why", goals, hypotheses, told)


def tell(problem: Problem, proof: Proof, notation: Notation, sources: Sequence[tuple[Step, ...]]) -> Step:
    """The steps of a proof, and why the goals follow. `sources` has the steps that state each condition."""
    return _Narrator(problem, notation, sources).whole(problem, proof)


class _Narrator(Replay):
    def __init__(self, problem: Problem, notation: Notation, sources: Sequence[tuple[Step, ...]]) -> None:
        super().__init__(ask_z3=lambda query: True)
        self.start = steps.conditions(problem)
        self.say = Phrasing(notation, Folder(self.start, problem.definitions, (*problem.goals, *problem.conditions)))
        self.told: list[Told] = []
        self.known: list[Known] = []
        for condition, source in zip(problem.conditions, sources, strict=True):
            try:
                found = steps.inequalities(Reader(self.start, known_defined=True), condition)
            except Rejected:
                continue
            self.known += [Known(Told(*each, each.form, source), {}) for each in found if source]

    def whole(self, problem: Problem, proof: Proof) -> Step:
        context = self.learn(self.start, proof.facts)
        facts = new_steps(self.told)
        if not proof.goals:
            cited = all_steps(self.known)
            reason = ("Nothing meets ", *listed(cited), " at once.") if cited else ("Nothing meets the conditions.",)
            return Step(FALSE, reason, facts)
        arguments, goals = iter(proof.goals), []
        for relation in problem.goals:
            with self._apart() as told:
                for goal in steps.inequalities(Reader(context), relation):
                    self.establish(context, goal, next(arguments))
            claim = self.say.notation.shown(relation)
            if not told[0].form:
                goals.append(Step(claim, ("Multiplied out, the two sides are the same.",)))
            elif len(told) == 1:
                goals.append(self.say.as_step(told[0], claim))
            else:
                both = [self.say.as_step(each) for each in told]
                goals.append(Step(claim, ("This is ", *listed(both), " together."), both))
        if len(goals) == 1:
            return replace(goals[0], steps=facts + goals[0].steps)
        return Step(Apply("and", tuple(x.claim for x in goals)), ("The claim is ", *listed(goals), "."), facts + goals)

    def learn(self, context: Context, facts: Sequence[Fact]) -> Context:
        for fact in facts:
            before, context = context.bounds, super().learn(context, [fact])
            if self.told[-1].cited:
                changes = {x: before.get(x) for x, bound in context.bounds.items() if before.get(x) != bound}
                self.known.append(Known(self.told[-1], changes))
        return context

    def establish(self, context: Context, goal: Inequality, argument: Argument, role: str = "") -> None:
        with self._naming(argument):
            super().establish(context, goal, argument)
        self.told[-1].role = role

    def case(self, context: Context, assumption: Inequality, goal: Inequality, argument: Argument) -> None:
        super().case(context, assumption, goal, argument)
        step = self.say.as_step(self.told[-1], self.say.relation(goal))
        self.told[-1].step = replace(step, given=(self.say.relation(assumption), *step.given))

    def argue(self, context: Context, goal: Inequality, argument: Argument) -> None:
        if isinstance(argument, proofs.Evident):
            self.told.append(evident(self.say, self.known, context, goal))
            return
        if (pieces := _pieces(argument)) > 2:
            reason = f"Cut the range into {pieces} pieces. On each, interval arithmetic shows it."
            self._add(goal, (reason,), [], "interval arithmetic")
            return
        is_undone = isinstance(argument, proofs.Rewrite) and self.say.undo(context, argument)
        with self._apart() as told:
            super().argue(context, goal, argument)
        if is_undone:
            self.say.substitutions.pop()
        match argument:
            case proofs.Have():
                last = self.say.as_step(told[-1], self.say.relation(goal))
                self._add(goal, last.reason, new_steps(told[:-1]) + last.steps, last.method)
            case proofs.Simplify() | proofs.Rewrite() if is_undone or isinstance(argument, proofs.Simplify):
                self._rescale(goal, told[0])
            case proofs.Rewrite(old, new, _, name, value):
                left, right = (self.say.term(parse_term(text)) for text in ((name, value) if name else (old, new)))
                inner, equation = self.say.as_step(told[0]), Relation(left, "==", right)
                inner.given = (equation,) * bool(name) + inner.given
                self._add(goal, ("This is ", inner, ", with ", equation, "."), [inner], "a substitution")
            case proofs.Combine():
                self._combine(context, goal, argument, told)
            case proofs.Cases():
                cases = new_steps(told)
                self._add(goal, ("The cases ", *listed(cases), " leave out nothing."), cases, "cases")
            case proofs.Concave(segment, at):
                bend = self._on_segment(segment, told, "Concavity")
                ends = [each for each in told if each.role in ("Order", "At an end")]
                function, span = self.say.function_on(context, segment, whole=True)
                place = Relation(self.say.term(Variable(segment.variable)), "==", self.say.term(parse_term(at)))
                concave = ("The difference of the sides is ", function, " at ", place, ". This is concave for ", span)
                least = (", so it is least at an end", *by([x for each in ends for x in each.cited], ": see "), ".")
                self._add(goal, (*concave, *by(bend), *least), [*bend, *new_steps(ends)], "concavity")
            case proofs.MeanValue():
                reason = "The difference of the sides at the centre of the range outweighs its largest slope."
                self._add(goal, (reason,), [], "the mean value theorem")
            case _:
                cited = all_steps(self.known) + [step for each in told for step in each.cited]
                reason = "The solver z3, which is trusted here, derives it"
                self._add(goal, (reason, *by(cited, " from "), "."), new_steps(told), "z3")

    def derive(self, context: Context, fact: Fact) -> Inequality:
        with self._naming(fact):
            return self._derive(context, fact)

    def _derive(self, context: Context, fact: Fact) -> Inequality:
        with self._apart() as told:
            derived = super().derive(context, fact)
        match fact:
            case str():
                self.told.append(evident(self.say, self.known, context, derived))
            case proofs.Shown():
                self.told.append(replace(told[0], role=""))
            case proofs.Lemma():
                self._cite(context, fact, derived, told)
            case proofs.Increasing(segment):
                slope, (order,) = self._on_segment(segment, told, "Slope"), [x for x in told if x.role == "Order"]
                function, span = self.say.function_on(context, segment, whole=False)
                rises = ("Compare the ends of the range ", span, ", on which ", function, " increases")
                ordered = (" The ends are in order", *by(order.cited), ".") if order.step else ()
                reason = (*rises, *by(slope, ": its slope has the right sign, by "), ".", *ordered)
                self._add(derived, reason, [*slope, *new_steps([order])], "monotonicity")
        return derived

    def _rescale(self, goal: Inequality, inner: Told) -> None:
        """The inner goal has the sign of this one."""
        form = self.say.undone(goal.form)
        if inner.cited and self.say.factor(form, inner.said):
            self.told.append(replace(inner, form=form, strict=goal.strict, role=""))
        elif inner.cited:
            self._add(goal, ("Rearrange ", *listed(inner.cited), "."), new_steps([inner]))
        else:
            difference = self.say.term(self.say.folder.product(*factorise(form)))
            self._add(goal, ("The sides differ by ", difference, ", and each factor's sign is known."), [])

    def _combine(self, context: Context, goal: Inequality, argument: proofs.Combine, told: list[Told]) -> None:
        facts = iter(told)
        groups = [[next(facts) for _ in each] for each in argument.products] + [[told[-1]]]
        divisor = self.say.undone(Reader(context, known_defined=True).read(parse_term(argument.divisor)))
        used = [group for group in groups if any(each.cited for each in group)]
        slack = [form for group in groups if group not in used and (form := product(each.form for each in group))]
        cited = [each for group in used for each in group if each.cited]
        if len(cited) == 1 and not slack and self.say.factor(self.say.undone(goal.form), cited[0].said):
            self._rescale(goal, cited[0])
            return
        if used:
            summands = listed(self.say.summand(group, divisor) for group in used)
            reason = ("Add " if len(used) > 1 else "Take ", *summands)
            reason += (". The terms left over are not negative.",) if slack else (".",)
        else:
            pieces = listed(self.say.expression(divisor * form) for form in slack)
            reason = ("The difference of the sides is the sum of ", *pieces, ", and none is negative.")
        self._add(goal, reason, new_steps(told))

    def _cite(self, context: Context, lemma: proofs.Lemma, derived: Inequality, premises: list[Told]) -> None:
        theorem, method = LEMMAS[lemma.name], theorems.in_words(lemma.name)
        values = [self.say.expression(Reader(context, known_defined=True).read(parse_term(x))) for x in lemma.values]
        cited = [step for each in premises for step in each.cited]
        if lemma.name.startswith("compare-"):
            if not premises[-1].cited:
                plain = self.say.as_step(premises[-1])
                premises[-1] = replace(premises[-1], cited=(plain,), step=plain)
            usual = {"2": ("Square both sides",), "1/2": ("Take the root of both sides",)}
            powers = usual.get(lemma.values[-1], ("Raise both sides to the power ", values[-1]))
            action = {"logs": ("Take logarithms",), "exps": ("Exponentiate",)}.get(lemma.name.split("-")[1], powers)
            signs = [step for each in premises[:-1] for step in each.cited]
            signed = (" Their signs are known", *by(signs), ".") if signs else ()
            reason = (*action, ", and use ", *listed(premises[-1].cited), ".", *signed)
        else:
            conclusion = parse_term(theorem.conclusion, "p")
            instance = substitute(conclusion, dict(zip(theorem.variables.split(), values, strict=True)))
            applies = (", which applies", *by(cited)) if cited else ()
            reason = (f"By {method}, ", self.say.notation.tidied(instance), *applies, ".")
        self._add(derived, reason, new_steps(premises), method)

    def _on_segment(self, segment: proofs.Segment, told: Sequence[Told], role: str) -> list[Step]:
        """The step about a derivative, which holds inside the segment."""
        (derivative,) = (each for each in told if each.role == role)
        step = derivative.step or self.say.as_step(derivative)
        low, name, high = (self.say.term(parse_term(x)) for x in (segment.low, segment.variable, segment.high))
        inside = Apply("and", (Relation(low, "<", name), Relation(name, "<", high)))
        facts = new_steps([each for each in told if not each.role])
        return [replace(step, steps=facts + step.steps, given=(inside, *step.given))]

    def _add(self, inequality: Inequality, reason: Phrase, inner: Sequence[Step], method: str = "") -> None:
        self.told.append(self.say.new(inequality, reason, inner, method))

    @contextmanager
    def _naming(self, rule: Argument | Fact) -> Iterator[None]:
        outer = self.say.notation
        if isinstance(rule, proofs.Increasing | proofs.Concave):
            self.say.notation = outer.naming(rule.segment.variable)
        elif isinstance(rule, proofs.Rewrite) and rule.name:
            self.say.notation = outer.naming(rule.name)
        yield
        self.say.notation = outer

    @contextmanager
    def _apart(self) -> Iterator[list[Told]]:
        """Collects what is told inside one rule. What is learnt there is forgotten after it."""
        outer, known, self.told = self.told, len(self.known), []
        yield self.told
        self.told = outer
        del self.known[known:]


def _pieces(argument: Argument) -> int:
    """How many pieces it has, if it only cuts a range and evaluates on each piece. Otherwise 0."""
    if isinstance(argument, proofs.Cases):
        counts = [_pieces(argument.nonnegative), _pieces(argument.negative)]
        return sum(counts) if all(counts) else 0
    return int(isinstance(argument, proofs.Evident | proofs.MeanValue))
