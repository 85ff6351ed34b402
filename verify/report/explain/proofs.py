"""A proof for a person to read. It is told while the checker replays it, so it shows what was checked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from verify.checker.proofs import run
from verify.checker.proofs.context import Context, Inequality
from verify.checker.proofs.forms import Form
from verify.checker.proofs.rules import Replay
from verify.checker.theorems import LEMMAS
from verify.claims import proofs
from verify.claims.proofs import Argument, Fact, Proof
from verify.maths.terms import Problem

INDENT = "  "


def describe(problem: Problem, proof: Proof) -> str:
    """Raises `Rejected` if the proof is wrong."""
    narrator = _Narrator()
    run(narrator, problem, proof)
    return "\n".join(narrator.lines + ["So the conditions contradict one another."] * (not proof.goals))


class _Narrator(Replay):
    def __init__(self) -> None:
        # Whether z3 agrees is for the checker to ask.
        super().__init__(ask_z3=lambda query: True)
        self.lines: list[str] = []
        self.indent = 0
        self.role = ""
        self.stated = ""
        """The goal that the reader has in mind."""

    def establish(self, context: Context, goal: Inequality, argument: Argument, role: str = "") -> None:
        self.role = role
        super().establish(context, goal, argument)

    def argue(self, context: Context, goal: Inequality, argument: Argument) -> None:
        role, statement = self.role, _sides(goal)
        lead, is_news = f"{role}: " if role else "", statement != self.stated
        if isinstance(argument, proofs.Evident):
            if context.absurd:
                self._say(f"{lead}this case cannot arise.")
            elif not is_news:
                self._say("Now it is evident.")
            elif not role or goal.form.rational is None:
                self._say(f"{lead}{statement}, evidently.")
            super().argue(context, goal, argument)
            return
        if is_news:
            self._say(f"{lead}we show {statement}.")
        with self._indented(1 if role not in ("", "The rest") else 0):
            self._say(_method(argument))
            silent_from = len(self.lines) if _pieces(argument) > 2 else None
            self.stated = statement
            super().argue(context, goal, argument)
            del self.lines[silent_from or len(self.lines) :]

    def case(self, context: Context, assumption: Inequality, goal: Inequality, argument: Argument) -> None:
        self._say(f"Case {_sides(assumption)}.")
        self.stated = _sides(goal)
        with self._indented(1):
            super().case(context, assumption, goal, argument)

    def derive(self, context: Context, fact: Fact) -> Inequality:
        place = len(self.lines)
        self._say("")
        outer, self.stated = self.stated, ""
        with self._indented(1):
            derived = super().derive(context, fact)
        self.stated = outer
        if isinstance(fact, proofs.Shown):
            del self.lines[place + 1]
        is_identity = isinstance(fact, str) and not derived.form
        self.lines[place] += f"- {fact} is zero." if is_identity else f"- {_sides(derived)}{_reason(fact)}"
        return derived

    def _say(self, text: str) -> None:
        self.lines.append(
            INDENT * self.indent + (text[:1].upper() + text[1:] if text.startswith(("we ", "this ")) else text)
        )

    @contextmanager
    def _indented(self, levels: int) -> Iterator[None]:
        self.indent += levels
        yield
        self.indent -= levels


def _sides(inequality: Inequality) -> str:
    """With the negative terms moved across."""
    large = Form(term for term in inequality.form if term[1] > 0)
    return f"{large} {'>' if inequality.strict else '>='} {large - inequality.form}"


def _pieces(argument: Argument) -> int:
    """How many pieces it has, if it only cuts a range and evaluates on each piece. Otherwise 0."""
    if isinstance(argument, proofs.Cases):
        counts = [_pieces(argument.nonnegative), _pieces(argument.negative)]
        return sum(counts) if all(counts) else 0
    return int(isinstance(argument, proofs.Evident | proofs.MeanValue))


def _method(argument: Argument) -> str:
    match argument:
        case proofs.Simplify():
            return "Clear denominators, and drop the factors of known sign."
        case proofs.Combine(products, _, divisor):
            start = "From the difference" if divisor == "1" else f"Divide by {divisor}. From the difference"
            return f"{start} of the sides, take {_products(products)}." if products else f"Divide by {divisor}."
        case proofs.Have():
            return "First note:"
        case proofs.Cases() if _pieces(argument) > 2:
            return f"Cut the range into {_pieces(argument)} pieces: interval arithmetic shows it on each."
        case proofs.Cases(on):
            return f"Split on the sign of {on}."
        case proofs.Rewrite(old, new, _, name, value) if name and old == new:
            return f"Let {name} = {value}."
        case proofs.Rewrite(old, new, _, name, value):
            return f"Let {name} = {value}, so that {old} = {new}." if name else f"Put in {old} = {new}."
        case proofs.Concave(segment, at):
            return f"This is f({at}) >= 0, where {_function(segment)}. As f is concave, its ends decide."
        case proofs.MeanValue():
            return "Its value at the centre of the range outweighs its largest slope."
    return "z3 derives it" + (" from these facts:" if isinstance(argument, proofs.Solver) and argument.facts else ".")


def _products(products: Sequence[Sequence[Fact]]) -> str:
    """The facts that follow are numbered in order."""
    numbers = (f"[{index}]" for index in count(1))
    if len(products) == 1:
        return "this fact" if len(products[0]) == 1 else "the product of these facts"
    return " + ".join("*".join(next(numbers) for _ in facts) for facts in products) + " of these facts, in order"


def _function(segment: proofs.Segment) -> str:
    return f"f({segment.variable}) = {segment.function} for {segment.low} <= {segment.variable} <= {segment.high}"


def _implication(premises: Sequence[str], conclusion: str) -> str:
    return f"{conclusion} if {', '.join(premises)}" if premises else conclusion


def _reason(fact: Fact) -> str:
    match fact:
        case proofs.Shown():
            return "."
        case proofs.Lemma(name, values):
            lemma = LEMMAS[name]
            where = ", ".join(f"{x} = {value}" for x, value in zip(lemma.variables.split(), values, strict=True))
            return f", by the lemma {name} ({_implication(lemma.premises, lemma.conclusion)}) with {where}."
        case proofs.Increasing(segment):
            return f", because f is increasing, where {_function(segment)}."
    return ", evidently."
