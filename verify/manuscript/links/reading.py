"""One side of a link as a term. The reader of typed maths does the work, and what it refuses becomes opaque."""

import re
from collections.abc import Callable
from copy import copy

from verify.claims.errors import BadInput
from verify.manuscript.links import folds
from verify.manuscript.links.matrices import with_matrices
from verify.manuscript.links.rows import Unreadable, raised_row, row_of
from verify.manuscript.links.terms import UNCLEAR, is_parameter, opaque, text_of
from verify.manuscript.links.transcribing import full_name, size_of, transcribed
from verify.manuscript.links.usage import Usage, head, subscripts
from verify.maths.terms import ZERO, Constant, Entry, Expression, Relation, Variable
from verify.maths.walking import check_size, children, joined
from verify.syntax import binders, functions
from verify.syntax.arithmetic import apply, negative, raised, whole
from verify.syntax.expressions import TermReader
from verify.syntax.items import OPERANDS, Item, Row, at, error_at, has, lone, names_in, spelling, split
from verify.syntax.reader import Step
from verify.syntax.vocabulary import Vocabulary

_ARITHMETIC = (*OPERANDS, "SIGN", "TIMES", "LATTICE", "DOTS", "OTHER")
_PREFIXES = re.compile(r"\\(?:i+nt|oint|lim.*|arg.*|partial|sin|cos|tanh?|cosh|sinh|begin.*)", re.DOTALL)
_CLOSED = ("(", "[", "{", r"\{")
_SCALAR_FUNCTIONS = ("log", "log2", "exp", "sqrt", "max", "min", "abs", "floor", "ceil", "binom", "cbrt", "log10")
_GREEK_OR_WORD = re.compile("[A-Za-z]{2,}")


def read_side(latex: str, usage: Usage) -> Expression:
    """Raises `Unreadable`."""
    row = row_of(latex)
    if not row:
        raise Unreadable("one side is empty")
    for item in row:
        if item.kind not in _ARITHMETIC or (item.style == "upright" and _is_prose(item)):
            raise Unreadable(f"{item.typed:.30} is not part of a number", item.start)
    if row[-1].kind in ("SIGN", "TIMES") or row[0].kind == "TIMES":
        raise Unreadable("something is missing at this sign", row[-1 if row[0].kind != "TIMES" else 0].start)
    return read_row(row, usage)


def read_row(row: Row, usage: Usage) -> Expression:
    try:
        term = with_matrices(PaperReader(usage).expression(row, row[0]), usage.matrices)
        check_size(term)
    except (BadInput, RecursionError) as error:
        raise Unreadable(str(error).partition(" (column")[0], row[0].start) from None
    return term


def _is_prose(item: Item) -> bool:
    return item.value in ("by", "since", "the", "as", "using", "because", "on", "we", "of", "that", "which")


class PaperReader(folds.LenientReader):
    def __init__(self, usage: Usage) -> None:
        super().__init__(Vocabulary())
        self.usage = usage

    def opaque(self, row: Row, prefix: str = "") -> Expression:
        return transcribed(row, self.scope, prefix)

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
        if any(x.kind not in _ARITHMETIC or (x.kind == "OTHER" and not _PREFIXES.fullmatch(x.value)) for x in row):
            return self.opaque(row)
        return self._or_opaque(lambda: TermReader.expression(self, row, near), row)

    def event(self, row: Row) -> Expression:
        def read() -> Expression:
            clauses = [x for piece in split(row, "AND") for x in split(piece, "COMMA")]
            if not all(has(x, "RELATION") for x in clauses) or any(
                x.kind == "RELATION" and x.value not in ("<", "<=", ">", ">=", "=", "!=") for x in row
            ):
                return Relation(self.opaque(row), ">", ZERO)
            return joined("and", [x for clause in clauses for x in self.conjuncts(clause, row[0])])

        while (bracket := lone(row, "GROUP")) and bracket.opens(*_CLOSED) and bracket.bare and bracket.rows[0]:
            row = bracket.rows[0]
        plain = all(x.kind in (*_ARITHMETIC, "RELATION", "AND", "COMMA") for x in row)
        term = self._or_opaque(read, row) if plain else self.opaque(row)
        return Relation(term, ">", ZERO) if text_of(term) else term

    def _term(self, row: Row, index: int) -> Step:
        if index >= len(row):
            raise error_at(row[-1], "something is missing after this sign")
        scope = self.scope
        try:
            term, end = super()._term(row, index)
            if at(row, end).kind in ("", "SIGN"):
                return term, end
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

    def _check_product(self, row: Row, index: int, before: Expression, alone: bool) -> None:
        if row[index].kind == "NUMBER" == row[index - 1].kind and row[index - 1].bare and row[index].bare:
            raise error_at(row[index], "an operator is missing before this number")

    def factor(self, row: Row, index: int) -> Step:
        item, after = row[index], at(row, index + 1)
        match item.kind:
            case kind if kind not in OPERANDS or item.value == "arg":
                raise error_at(item, "it is not clear how far this reaches")
            case "BIG":
                return folds.folded(self, row, index)
            case "FUNCTION" if item.value in ("E", "P", "ind"):
                return self._measured(row, index)
            case "FUNCTION" if item.value == "proj" and item.lower and after.opens(*_CLOSED) and after.bare:
                return apply("proj", self.opaque(item.lower[0]), self.expression(after.rows[0], item)), index + 2
            case "FUNCTION" if item.value in _SCALAR_FUNCTIONS:
                try:
                    return self._scalar_function(row, index)
                except BadInput:
                    if not after.opens(*_CLOSED):
                        raise
                    return self.opaque([item, after]), index + 2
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
            case "NAME" if after.opens("(") and after.rows[0]:
                reading = "call" if item.value == "o" else self.usage.bracket_after(item, after)
                if reading == "unclear":
                    return self.opaque([item, after], UNCLEAR), index + 2
                if reading == "call":
                    return self._called(item, after, at(row, index + 2)), index + 2
            case "NAME" if after.opens("[") and not has(after.rows[0][1:], "SIGN") and not item.upper:
                return self.opaque([item, after], UNCLEAR), index + 2
        if spelling(raised_row(item)) == "T" and after.kind in OPERANDS and not is_parameter(Variable(item.value)):
            plain = copy(item)
            plain.upper = None
            if item.kind == "NAME" and item.value != "e":
                return apply("transpose", self.power(plain)), index + 1
            if item.kind == "GROUP" and not has(item.rows[0], "NUMBER"):
                raise error_at(item, "this may be a power or a transpose")
        return self._or_opaque(lambda: self.power(item), [item]), index + 1

    def _scalar_function(self, row: Row, index: int) -> Step:
        item, after = row[index], at(row, index + 1)
        if item.value == "log" and after.kind == "NAME" and at(row, index + 2).kind in ("FRAC", "GROUP"):
            argument, end = self.factor(row, index + 1)
            if end > index + 2 and item.bare and at(row, end).kind not in OPERANDS:
                return apply("log", argument), end
        return functions.applied(self, row, index)

    def _called(self, name: Item, bracket: Item, following: Item) -> Expression:
        if following.opens("(") and len(following.rows[0]) == 1 and following.bare:
            raise error_at(following, "this is a value of a function's value")
        plain, squared = copy(name), spelling(raised_row(name)) == "2"
        plain.upper = None if squared else name.upper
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
        if after.opens(*_CLOSED) and after.rows[0] and (after.bare or after.opens("[") or item.value != "E"):
            inside, bracket = after.rows[0], after
        elif item.value == "E" and after.kind in OPERANDS:
            end = binders.term_end(row, index)
            inside, bracket = row[index + 1 : end], item.like("GROUP", "[")
            if any(x.value in ("E", "P") and x.kind == "FUNCTION" for x in inside):
                raise error_at(item, "it is not clear how far this expectation reaches")
        else:
            raise error_at(item, "this needs an argument")
        body, *given = split(inside, "MID") if item.value != "ind" else [inside]
        tags = [self.opaque(x) for x in (*item.lower, raised_row(item), *given) if x]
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
        if item.opens("|") and (inside := lone(item.rows[0])) and inside.value.endswith("_cal"):
            return self.scripted(size_of(item.rows[0], self.scope), item)
        if item.opens("‖"):
            plain = copy(item)
            plain.lower, plain.marks = [], []
            return self.scripted(self._norm(item), plain)
        if item.kind == "GROUP" and (item.lower or item.value not in (*_CLOSED, "|", "⌈", "⌊", "⟨", "cases")):
            raise error_at(item, "this is no number")
        return super().power(item)

    def _norm(self, item: Item) -> Expression:
        vector = self.expression(item.rows[0], item)
        label = "".join(map(spelling, item.lower)).strip("{}") + "*" * bool(item.marks)
        if operator := {"": "norm", "2": "norm", "1": "norm1", "∞": "maxnorm"}.get(label):
            return apply(operator, vector)
        weight = self.opaque(item.lower[0]) if item.lower else opaque("*")
        return apply("abs", opaque("‖#0‖_#1", vector, weight))

    def _is_power(self, item: Item, exponent: Row) -> bool:
        """Unlike the labels of `x^{(t)}`, `V^\\pi` and `w_t^i`."""
        if item.value == "e" and not item.lower:
            return True
        if not exponent or lone(exponent, "GROUP") or any(x.style == "upright" for x in names_in(exponent)):
            return False
        if not any(names_in(exponent)):
            if item.value in self.usage.numbered or not has(exponent, "NUMBER", "FRAC"):
                return False
            return all(x.kind in ("NUMBER", "SIGN", "TIMES", "FRAC") for x in exponent)
        base = _GREEK_OR_WORD.fullmatch(item.value) and item.value not in ("ell", "theta", "mu", "pi", "phi")
        return not item.lower and bool(base or item.value in "TKntcCbr" or len(exponent) > 1) and item.value != "pi"

    def _labelled(self, item: Item) -> Expression:
        """With all its scripts as labels or indices."""
        name, indices = full_name(item), []
        if set(item.marks) - {"prime", "star", "dagger", "transpose", "!", "+", "-"}:
            raise error_at(item, "this mark cannot be read")
        above = raised_row(item)
        above = bracket.rows[0] if (bracket := lone(above, "GROUP")) and bracket.opens("(") and bracket.bare else above
        for number, script in enumerate((*subscripts(item), *(x for x in split(above, "COMMA") if x))):
            name += "_up" if number == len(subscripts(item)) else ""
            word = script[0] if len(script) == 1 and script[0].bare else None
            if word and (word.style == "upright" or word.kind in ("FUNCTION", "SET")) and word.value.isalnum():
                name += f"_{word.value}"
            else:
                indices.append(self.expression(script, item))
        if item.value in self.usage.coordinate_first and len(indices) == 2 and not above:
            indices.reverse()
        value: Expression = Entry(name, tuple(indices)) if indices else Variable(name)
        if value == Variable("e") or (value == Variable("pi") and not self.usage.pi_is_a_name):
            value = Constant("e") if name == "e" else Constant("pi")
        for mark in item.marks:
            value = apply({"!": "factorial"}.get(mark, mark), value) if mark in ("!", "transpose") else value
        return value

    def name(self, item: Item) -> Expression:
        return self._labelled(item)


def _starts_term(row: Row, index: int) -> bool:
    return row[index].kind == "SIGN" and row[index - 1].kind not in ("TIMES", "SIGN", "BIG")
