"""One side of a link as a term. The reader of typed maths does the work, and what it refuses becomes opaque."""

import re
from collections.abc import Callable
from copy import copy
from itertools import dropwhile
from typing import cast

from verify.claims.errors import BadInput
from verify.manuscript.links import events, folds
from verify.manuscript.links.matrices import DETERMINANT, NORM, TRACE, with_matrices, word
from verify.manuscript.links.names import NameReader
from verify.manuscript.links.rows import HYPERBOLIC, Unreadable, raised_row, row_of
from verify.manuscript.links.terms import ORDER, SOFT_ORDER, UNCLEAR, is_parameter, is_past, name_of, opaque, text_of
from verify.manuscript.links.transcribing import as_typed, size_of, transcribed
from verify.manuscript.links.usage import Usage, head, subscripts
from verify.manuscript.links.vectors import is_vector
from verify.maths.terms import Apply, Constant, Entry, Expression, Variable
from verify.maths.walking import check_size, children, parts, variables_of
from verify.syntax import binders, functions
from verify.syntax.arithmetic import apply, negative, operands, product, raised, shifted, whole
from verify.syntax.expressions import TermReader
from verify.syntax.items import OPERANDS, Item, Row, at, error_at, has, is_sum, lone, names_in, spelling, split
from verify.syntax.reader import Step
from verify.syntax.vocabulary import Vocabulary

_ARITHMETIC = (*OPERANDS, "SIGN", "TIMES", "LATTICE", "DOTS", "OTHER")
_PREFIXES = re.compile(r"\\(?:i+nt|oint|arg.*|partial|sin|cos|tan|begin.*)", re.DOTALL)
_CLOSED = ("(", "[", "{", r"\{")
_SCALAR_FUNCTIONS = ("log", "log2", "exp", "sqrt", "max", "min", "abs", "floor", "ceil", "binom", "cbrt", "log10")
LABEL = re.compile(r"(?:\\(?:text|mathrm)\{)?\((?:\\(?:text|mathrm)\{)?(?:[A-Za-z]|[iv]+|[IV]+|\\star)\}?\)\}?")
"""The name of a part of an earlier display, such as (a) or (II)."""
_DERIVATIVE = re.compile(r"(d|\\partial)(?:\^[^/]*)?/(?!delta)\1[A-Za-z]")
_BASE = re.compile(r"([^(\[{].*)\^(?:\w|\{[^{}]*\})")
_OF_MATRICES = {"det": DETERMINANT, "trace": TRACE}
_ORDERS = dict.fromkeys(("O", "O_cal"), ORDER)
_ORDERS |= dict.fromkeys(("Otilde", "O_tilde", "O_cal_tilde", "O_tilde_cal"), SOFT_ORDER)


def read_side(latex: str, usage: Usage, spellings: dict[Expression, str] | None = None) -> Expression:
    """Raises `Unreadable`. How its factors are written is put into `spellings`."""
    if label := LABEL.fullmatch(latex.strip()):
        return Variable("part_" + re.sub(r"\\[a-z]{4,}|\W", "", label[0].replace("\\star", "star")))
    row = row_of(latex)
    if not row:
        raise Unreadable("one side is empty")
    for item in row if not events.is_event(row) else ():
        if item.kind not in _ARITHMETIC or (item.style == "upright" and _is_prose(item)):
            raise Unreadable(f"{item.typed:.30} is not part of a number", item.start)
    if row[-1].kind in ("SIGN", "TIMES") or row[0].kind == "TIMES":
        raise Unreadable("something is missing at this sign", row[-1 if row[0].kind != "TIMES" else 0].start)
    return read_row(row, usage, spellings)


def read_row(row: Row, usage: Usage, spellings: dict[Expression, str] | None = None) -> Expression:
    try:
        term = PaperReader(usage, spellings).expression(row, row[0])
        indexed = {x.name for x in parts(term) if isinstance(x, Entry)}
        term = with_matrices(term, usage.matrices_among({*variables_of(term)}, indexed))
        check_size(term)
    except (BadInput, RecursionError) as error:
        raise Unreadable(str(error).partition(" (column")[0], row[0].start) from None
    return term


def _is_prose(item: Item) -> bool:
    return item.value in ("by", "since", "the", "as", "using", "because", "on", "we", "of", "that", "which")


class PaperReader(NameReader):
    def __init__(self, usage: Usage, spellings: dict[Expression, str] | None = None) -> None:
        super().__init__(Vocabulary())
        self.usage, self._spellings = usage, spellings

    def opaque(self, row: Row) -> Expression:
        return transcribed(row, self.scope)

    def _or_opaque(self, read: Callable[[], Expression], row: Row) -> Expression:
        scope = self.scope
        try:
            return read()
        except BadInput:
            self.scope = scope
            return self.opaque(row)

    def expression(self, row: Row, near: Item) -> Expression:
        if not row:
            raise error_at(near, f"something is missing at {near.typed:.40}")
        if events.is_event(row):
            return apply("ind", self.event(row))
        if any(x.kind not in _ARITHMETIC or (x.kind == "OTHER" and not _PREFIXES.fullmatch(x.value)) for x in row):
            return self.opaque(row)
        return self._or_opaque(lambda: TermReader.expression(self, row, near), row)

    def event(self, row: Row) -> Expression:
        return events.event(self, row)

    def _term(self, row: Row, index: int) -> Step:
        if index >= len(row):
            raise error_at(row[-1], "something is missing after this sign")
        scope = self.scope
        try:
            term, end = super()._term(row, index)
            if at(row, end).kind in ("", "SIGN"):
                return self._dotted(term, row[index:end]), end
        except BadInput:
            self.scope = scope
        signs = index
        while at(row, index).kind == "SIGN":
            index += 1
        end = next((n for n in range(index + 1, len(row)) if _starts_term(row, n)), len(row))
        bound = {x.value for item in row[index:end] if item.kind in ("BIG", "OTHER") for x in names_in(*item.lower)}
        if index == len(row) or bound & {x.value for x in names_in(row[end:]) if x.value.islower()}:
            raise error_at(row[-1], "it is not clear where this term ends")
        term = self.opaque(row[index:end])
        return negative(term) if sum(x.value == "-" for x in row[signs:index]) % 2 else term, end

    def _dotted(self, term: Expression, row: Row) -> Expression:
        """A dot between two vectors is their inner product."""
        if not any(x.kind == "TIMES" and x.value == "·" for x in row):
            return term
        if operands(term, "neg", "div"):
            return apply(cast(Apply, term).operator, self._dotted(children(term)[0], row), *children(term)[1:])
        vectors = [x for x in operands(term, "mul") if is_vector(x, self.usage.vectors)]
        if len(vectors) > 2:
            raise error_at(row[0], "it is not clear which of these vectors are multiplied")
        numbers = [x for x in operands(term, "mul") if x not in vectors]
        is_pair = len(vectors) == 2 and not any(x.value in self.usage.matrices or "transpose" in x.marks for x in row)
        return product([*numbers, apply("dot", *vectors)]) if is_pair else term

    def _check_product(self, row: Row, index: int, before: Expression, alone: bool) -> None:
        if row[index].kind == "NUMBER" == row[index - 1].kind and row[index - 1].bare and row[index].bare:
            raise error_at(row[index], "an operator is missing before this number")

    def factor(self, row: Row, index: int) -> Step:
        term, end = self._factor(row, index)
        if self._spellings is not None and not (end == index + 1 and row[index].opens(*_CLOSED) and row[index].bare):
            self._spellings.setdefault(term, as_typed(row[index:end]))
            if getattr(term, "operator", "") == "pow" and (base := _BASE.fullmatch(self._spellings[term])):
                self._spellings.setdefault(children(term)[0], base[1])
        return term, end

    def _factor(self, row: Row, index: int) -> Step:
        item, after = row[index], at(row, index + 1)
        match item.kind:
            case kind if kind not in OPERANDS or item.value == "arg":
                raise error_at(item, "it is not clear how far this reaches")
            case "FRAC" if _DERIVATIVE.match(spelling(item.rows[0]) + "/" + spelling(item.rows[1])):
                raise error_at(item, "it is not clear how far this derivative reaches")
            case "BIG":
                return folds.folded(self, row, index)
            case "FUNCTION" if item.value in ("E", "P", "ind"):
                return self._measured(row, index)
            case "FUNCTION" if (
                item.value == "proj" and item.lower and not item.upper and after.opens(*_CLOSED) and after.bare
            ):
                return apply("proj", self.opaque(item.lower[0]), self.expression(after.rows[0], item)), index + 2
            case "FUNCTION" | "NAME" if item.value in _ORDERS and item.bare and after.opens(*_CLOSED) and after.bare:
                return opaque(_ORDERS[item.value], self.expression(after.rows[0], item)), index + 2
            case "FUNCTION" if item.value in HYPERBOLIC:
                return self._hyperbolic(row, index)
            case "FUNCTION" if item.value in _SCALAR_FUNCTIONS:
                try:
                    return self._scalar_function(row, index)
                except BadInput:
                    if not after.opens(*_CLOSED):
                        raise
                    return self.opaque([item, after]), index + 2
            case "FUNCTION" if item.value in _OF_MATRICES and item.bare and after.opens(*_CLOSED) and after.rows[0]:
                matrix = self.expression(after.rows[0], item)
                return self.scripted(opaque(_OF_MATRICES[item.value], matrix), after), index + 2
            case "FUNCTION" if item.value in _OF_MATRICES and item.bare and after.kind == "NAME":
                if at(row, index + 2).kind in ("NAME", "GROUP"):
                    raise error_at(item, "it is not clear how far this reaches")
                return opaque(_OF_MATRICES[item.value], self.power(after)), index + 2
            case "FUNCTION" if after.opens(*_CLOSED):
                return self._call(self.opaque([item]), after), index + 2
            case "FUNCTION":
                raise error_at(item, "it is not clear how far this reaches")
            case "NABLA" if item.bare and after.kind == "NAME" and at(row, index + 2).opens("("):
                gradient, end = functions.applied(self, row, index)
                return gradient, end
            case "NABLA" if item.lower and not after.opens("(") and after.kind != "NAME":
                return Entry("nabla", tuple(self.indices(item))), index + 1
            case "NABLA":
                raise error_at(item, "it is not clear how far this reaches")
            case "NAME" if _is_pi(at(row, index - 1), item, after) and not self.usage.conventions.gives_pi_a_value:
                return raised(Constant("pi"), self.exponent(item)), index + 1
            case "NAME" if after.opens("(") and after.rows[0] and not self._multiplies(item, after):
                reading = "call" if item.value == "o" else self.usage.bracket_after(item, after)
                if reading == "unclear":
                    return self._unclear(item, after), index + 2
                if reading == "call":
                    return self._called(item, after, at(row, index + 2)), index + 2
            case "NAME" if after.opens("[") and not has(after.rows[0][1:], "SIGN") and not item.upper:
                if not at(after.rows[0], 0).value.startswith(r"\begin"):
                    return self._unclear(item, after), index + 2
        if spelling(raised_row(item)) == "T" and after.kind in OPERANDS and not is_parameter(Variable(item.value)):
            plain = copy(item)
            plain.upper = None
            if item.kind == "NAME" and item.value != "e":
                return apply("transpose", self.power(plain)), index + 1
            if item.kind == "GROUP" and not has(item.rows[0], "NUMBER"):
                if all(is_parameter(Variable(x.value)) for x in item.rows[0] if x.kind == "NAME"):
                    raise error_at(item, "this may be a power or a transpose")
                return apply("transpose", self.power(plain)), index + 1
        return self._or_opaque(lambda: self.power(item), [item]), index + 1

    def _multiplies(self, name: Item, bracket: Item) -> bool:
        """As a matrix or a transposed vector does."""
        is_shaped = name.value in self.usage.matrices or "transpose" in name.marks
        return is_shaped and is_sum(bracket.rows[0]) and not has(bracket.rows[0], "COMMA", "NUMBER")

    def _unclear(self, name: Item, bracket: Item) -> Expression:
        try:
            return opaque(f"{UNCLEAR}#0 #1", self.power(name), self.power(bracket))
        except BadInput:
            return self.opaque([name, bracket])

    def _hyperbolic(self, row: Row, index: int) -> Step:
        item = row[index]
        value, end = functions.applied(self, [*row[:index], item.like("FUNCTION", "exp"), *row[index + 1 :]], index)
        if getattr(value, "operator", "") != "exp" or not item.bare:
            raise error_at(item, "it is not clear what is raised here")
        mirrored = apply("exp", negative(children(value)[0]))
        total, gap = apply("add", value, mirrored), apply("sub", value, mirrored)
        return apply("div", total if item.value == "cosh" else gap, total if item.value == "tanh" else whole(2)), end

    def _scalar_function(self, row: Row, index: int) -> Step:
        item, after, bases = row[index], at(row, index + 1), self.usage.conventions.bases
        if item.value == "log" and not item.lower and "log" in item.typed and bases in ({"2"}, {"10"}):
            item = copy(item)
            item.lower = [[item.like("NUMBER", min(bases))]]
            row = [*row[:index], item, *row[index + 1 :]]
        if item.value == "log" and item.bare and after.kind == "FUNCTION" and after.value == "det":
            argument, end = self.factor(row, index + 1)
            return apply("log", argument), end
        if item.value == "log" and after.kind == "NAME" and at(row, index + 2).value == "prod":
            raise error_at(item, "it is not clear how far this reaches")
        if item.value == "log" and after.kind == "NAME" and at(row, index + 2).kind in ("FRAC", "GROUP"):
            argument, end = self.factor(row, index + 1)
            if end > index + 2 and item.bare and at(row, end).kind not in OPERANDS:
                return apply("log", argument), end
        return functions.applied(self, row, index)

    def _called(self, name: Item, bracket: Item, following: Item) -> Expression:
        if (
            following.opens("(")
            and len(following.rows[0]) == 1
            and following.bare
            and not lone(following.rows[0], "FRAC")
        ):
            raise error_at(following, "this is a value of a function's value")
        plain, squared = copy(name), spelling(raised_row(name)) == "2" and head(name) not in self.usage.numbered
        plain.upper = None if squared else name.upper
        plain.value += self.usage.variant(name, bracket)
        function = self._labelled(plain)
        function = Variable(function.name) if isinstance(function, Constant) else function
        if not isinstance(function, Variable | Entry):
            raise error_at(name, "this is no function")
        pieces = [x for x in split(bracket.rows[0], "COMMA", "MID", "AND") if x]
        if head(name) in self.usage.tables:
            indices = (*children(function), *(self.expression(x, name) for x in pieces))
            twin = (name.value, len(indices)) in self.usage.heads and name.value in self.usage.coordinate_first
            value = self.scripted(Entry(function.name + "_of" * twin, indices), bracket)
        else:
            value = self._call(function, bracket)
        return raised(value, whole(2) if squared else None)

    def _call(self, function: Expression, bracket: Item) -> Expression:
        arguments = [self.expression(x, bracket) for x in split(bracket.rows[0], "COMMA", "MID", "AND") if x]
        if not isinstance(function, Variable | Entry):
            given, inner = len(children(function)) - 1, text_of(function)
            holes = ", ".join(f"#{given + number}" for number in range(len(arguments)))
            return self.scripted(opaque(f"{inner}({holes})", *children(function)[1:], *arguments), bracket)
        return self.scripted(apply("call", function, *arguments), bracket)

    def _measured(self, row: Row, index: int) -> Step:
        item, after, end = row[index], at(row, index + 1), index + 2
        if item.value == "ind" and item.lower and not after.opens(r"\{", "["):
            if after.opens("(") and not has(item.lower[0], "RELATION") and not has(item.lower[0], "GROUP"):
                return self.opaque([item, after]), end
            return raised(apply("ind", self.event(item.lower[0])), self.exponent(item)), index + 1
        if after.opens(*_CLOSED) and after.rows[0] and (item.value != "E" or _closes_the_mean(after)):
            inside, bracket = after.rows[0], after
        elif item.value == "E" and after.kind in OPERANDS:
            end = binders.term_end(row, index)
            inside, bracket = row[index + 1 : end], item.like("GROUP", "[")
            if any(x.value in ("E", "P") and x.kind == "FUNCTION" for x in dropwhile(_is_operator, inside)):
                raise error_at(item, "it is not clear how far this expectation reaches")
        else:
            raise error_at(item, "this needs an argument")
        body, *given = split(inside, "MID") if item.value != "ind" else [inside]
        tags = [
            _at_its_time(self.opaque(x)) for x in (*item.lower, raised_row(item), *given) if spelling(x).strip("{}")
        ]
        if item.lower and tags and (laws := self.usage.conventions.laws) and text_of(tags[0]) == "#0":
            is_law = name_of(children(tags[0])[1]) in laws or not is_past(tags[0])
            tags[0] = opaque("law #0", children(tags[0])[1]) if is_law else tags[0]
        if given and tags and at(given[-1], 0).value in self.usage.conventions.events and _is_like_a_past(given[-1]):
            tags[-1] = opaque(f"event {text_of(tags[-1])}", *children(tags[-1])[1:])
        if not body or item.marks or (tags and item.value == "ind"):
            raise error_at(item, "this cannot be read")
        value = self.expression(body, item) if item.value == "E" else self.event(body)
        return self.scripted(apply(item.value, value, *tags), bracket), end

    def power(self, item: Item) -> Expression:
        if item.kind == "NAME":
            exponent, plain = raised_row(item), copy(item)
            if item.upper and not self._is_power(item, exponent):
                return self._labelled(item)
            plain.upper = None
            base = self._labelled(plain)
            return raised(base, self.expression(exponent, item) if exponent else None)
        if item.opens("|") and self._is_set(item.rows[0]):
            return self.scripted(size_of(item.rows[0], self.scope), item)
        if item.opens("‖"):
            plain = copy(item)
            plain.lower, plain.marks = [], []
            return self.scripted(self._norm(item), plain)
        if item.opens("⟨") and item.lower and not item.upper and not text_of(weight := self._weight(item)):
            left, *others = (self.expression(x, item) for x in split(item.rows[0], "COMMA"))
            return word(apply("transpose", left), weight, *others)
        if (entry := _entry_of(item)) and entry.value not in self.usage.coordinate_first:
            return self.power(entry)
        if item.kind == "GROUP" and (item.lower or item.value not in (*_CLOSED, "|", "⌈", "⌊", "⟨", "cases")):
            raise error_at(item, "this is no number")
        return super().power(item)

    def _is_set(self, row: Row) -> bool:
        name = lone(row)
        return bool(name and (name.value.endswith("_cal") or head(name) in self.usage.sets))

    def _norm(self, item: Item) -> Expression:
        vector = self.expression(item.rows[0], item)
        label = "".join(map(spelling, item.lower)).strip("{}") + "*" * bool(item.marks)
        if operator := {"": "norm", "2": "norm", "1": "norm1", "∞": "maxnorm"}.get(label):
            return apply(operator, vector)
        return apply("abs", opaque(NORM, vector, self._weight(item)))

    def _weight(self, item: Item) -> Expression:
        """What stands under a norm or an inner product: a matrix, or a label."""
        script = item.lower[0] if item.lower else []
        if not item.marks and any(x.value in self.usage.matrices for x in names_in(script)):
            return self.expression(script, item)
        label = text_of(self.opaque(script)) if script else ""
        return opaque(label + "*" * bool(item.marks), *(children(self.opaque(script))[1:] if script else ()))


def _at_its_time(tag: Expression) -> Expression:
    """With the t - 1 of F_{t-1} as its argument, so that at t + 1 it is F_t."""
    text = re.sub(r"\{#0-1\}$|^#0-1$", "#0", text_of(tag))
    return opaque(text, shifted(children(tag)[1], -1)) if is_past(tag) and text != text_of(tag) else tag


def _is_like_a_past(condition: Row) -> bool:
    return len(condition) == 1 and condition[0].value[0] in "FGH"


def _entry_of(bracket: Item) -> Item | None:
    """The Z_{k,k} of (Z)_{k,k}, unlike the sequence (x_t)_t."""
    name, scripts = lone(bracket.rows[0]) if bracket.opens("(") else None, subscripts(bracket)
    letters = {x.value if (x := lone(script)) and x.bare else "" for script in scripts}
    if not name or name.upper or bracket.upper or bracket.marks or len(scripts) != 2 or not letters <= {*"ijk"}:
        return None
    entry = copy(name)
    entry.lower = [*name.lower, *bracket.lower]
    return entry if letters.isdisjoint(x.value for x in names_in(*name.lower)) else None


def _is_pi(before: Item, item: Item, after: Item) -> bool:
    """The number, as in `2 pi` and `pi^2`, even where a policy has the same letter."""
    is_plain = item.value == "pi" and not item.lower and not item.marks and not after.opens("(")
    return is_plain and (spelling(raised_row(item)) == "2" or (item.bare and before.kind == "NUMBER"))


def _closes_the_mean(bracket: Item) -> bool:
    """E(X - m)^2 is the mean of a square, but E(X)^2 and E[X - m]^2 are squares of means."""
    return bracket.bare or bracket.opens("[") or (bracket.opens("(") and bool(lone(bracket.rows[0])))


def _is_operator(item: Item) -> bool:
    return item.kind == "BIG" or (item.kind == "FUNCTION" and item.value == "E")


def _starts_term(row: Row, index: int) -> bool:
    return row[index].kind == "SIGN" and row[index - 1].kind not in ("TIMES", "SIGN", "BIG")
