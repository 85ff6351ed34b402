"""From tokens to rows of items: brackets hold their contents, and scripts hang on what they follow."""

from collections.abc import Collection
from itertools import takewhile

from verify.claims.errors import BadInput
from verify.syntax import notation
from verify.syntax.items import OPERANDS, Item, Row, Source, ambiguous, at, error_at, find, has, lone, names_in
from verify.syntax.tokens import tokenize

_CARRIES_ON = ("RELATION", "SIGN", "TIMES", "LATTICE", "COMMA", "AND", "OR", "GAP", "FOR", "IF", "THEN", "IS", "SURELY")


def parse(source: Source, declared: Collection[str] = ()) -> Row:
    row = Parser(source, tokenize(source, declared)).row()
    if not row:
        raise BadInput(source.pointing(0, "there is nothing to read"))
    return row


def without_gaps(row: Row) -> Row:
    """A wide space, a new line or an & separates two relations, unless an operator carries on across it."""
    kept: Row = []
    for index, item in enumerate(row):
        last = at(kept, len(kept) - 1)
        if item.kind == "GAP":
            if last.kind in (*OPERANDS, "PROPERTY") and at(row, index + 1).kind not in (*_CARRIES_ON, ""):
                kept.append(item.like("AND", "gap"))
            elif last.kind in OPERANDS and _may_start_relation(row, index):
                raise ambiguous(item, row[index + 1], "'and -' for another relation", "'-' to carry on")
        elif item.kind in ("AND", "OR", "FOR", "IF", "THEN") and last.kind == "COMMA" and not is_if_call(row, index):
            kept[-1] = item
        else:
            item.space = 2 if at(row, index - 1).kind == "GAP" else item.space
            kept.append(item)
    return kept


def _may_start_relation(row: Row, gap: int) -> bool:
    r"""As the minus of `x > 0 \quad -1 < y` may."""
    if at(row, gap + 1).value != "-" or row[gap - 1].kind == "GAP":
        return False
    line = list(takewhile(lambda x: (x.kind, x.value) != ("GAP", "line"), row[gap + 1 :]))
    sign = find(line, "RELATION")
    if not sign or not has(row[:gap], "RELATION"):
        return False
    return row[gap].value != "line" or line[sign - 1].value == "&" or "{gather" in row[gap].source.text


class Parser:
    def __init__(self, source: Source, tokens: Row) -> None:
        self.source, self.tokens, self.at, self.latex = source, tokens, 0, source.latex

    def peek(self) -> Item:
        return at(self.tokens, self.at)

    def take(self) -> Item:
        if self.peek().kind in ("", "CLOSE"):
            last = self.tokens[self.at - 1]
            raise BadInput(self.source.pointing(last.end, f"syntax error: something is missing after {last.typed}"))
        self.at += 1
        return self.tokens[self.at - 1]

    def row(self, cases: bool = False) -> Row:
        row = []
        while self.peek().kind not in ("", "CLOSE"):
            item = self.scripted(self.atom())
            # {} and {-} only space a display.
            spacer = item.opens("{") and item.bare and all(x.kind in ("RELATION", "SIGN") for x in item.rows[0])
            row += item.rows[0] if spacer else [item]
        return row if cases else without_gaps(row)

    def atom(self) -> Item:
        item = self.take()
        if item.kind == "OPEN":
            return self.group(item)
        if item.kind == "ACCENT":
            return self.accented(item)
        if item.kind == "SQRT" and self.peek().value == "[":
            item.lower = self.atom().rows
        for _ in range({"FRAC": 2, "BINOM": 2, "SQRT": 1}.get(item.kind, 0)):
            argument = self.atom()
            item.rows.append(argument.rows[0] if argument.opens("{") else [argument])
            item.end = argument.end
        if item.kind in ("CARET", "UNDER", "MARK"):
            raise error_at(item, f"syntax error: unexpected {item.typed}")
        return item

    def group(self, item: Item) -> Item:
        before = at(self.tokens, self.at - 2)
        inner = self.row(item.value == "cases")
        closer = self.peek()
        self.at += 1
        if before.value == "log" and item.value == "{" and lone(inner) and self.peek().kind == "CARET":
            raise ambiguous(before, self.peek(), "log(x)^2", "log(x^2)")
        item.kind, item.rows, item.end, item.style = "GROUP", [inner], closer.end, closer.value
        if (over := find(inner, "OVER")) is not None and item.value == "{":
            item.kind, item.value, item.rows = inner[over].value, "over", [inner[:over], inner[over + 1 :]]
        elif (
            item.value == "|"
            and (bars := lone(inner, "GROUP"))
            and bars.value == "|"
            and bars.bare
            and (bars.start, bars.end) == (item.start + 1, item.end - 1)
        ):
            item.value, item.style, item.rows = "‖", "‖", bars.rows
        if item.value == "‖" and self.peek().value == "∞" and not self.peek().space:
            item.lower = [[self.take()]]  # as copied from a PDF
        return item

    def accented(self, accent: Item) -> Item:
        item = self.atom()
        while item.opens("{") and len(item.rows[0]) == 1:
            item.rows[0][0].end, item = item.end, item.rows[0][0]
        item.start, item.space = accent.start, accent.space
        if accent.value in ("bb", "bold") and item.value == "1":
            item.kind, item.value = "FUNCTION", "ind"
        elif accent.value == "bb" and item.value in ("R", "N", "Z", "S"):
            item.kind = "SET"
        elif item.kind != "NAME":
            raise error_at(accent, f"{accent.typed} can only stand over a name")
        elif accent.value == "bb":
            if f"{item.value}_bb" in notation.CALLED:
                item.kind = "FUNCTION"
            item.value, item.style = notation.CALLED.get(f"{item.value}_bb", f"{item.value}_bb"), ""
        elif accent.value == "bold":
            item.style = "bold"
        else:
            item.value, item.style = f"{item.value}_{accent.value}", "bold" if item.style == "bold" else ""
        return item

    def scripted(self, item: Item, exponent: bool = False) -> Item:
        """In plain text an exponent has scripts of its own, as in e^x_t and a^b^c."""
        while (kind := self.peek().kind) in ("UNDER", "CARET", "MARK"):
            if exponent and kind != "CARET" and (self.latex or item.kind != "NAME"):
                break
            if item.kind not in OPERANDS:
                raise error_at(self.peek(), f"syntax error: unexpected {self.peek().typed}")
            if item.opens("{") and (name := lone(item.rows[0])) and name.upper is None:
                name.start, name.space, item = item.start, item.space, name
            sign = self.take()
            if item.kind == "BIG" and sign.typed == "ᵀ":
                item.upper, item.end = [sign.like("NAME", "T")], sign.end
                continue
            if item.upper is not None and (kind == "CARET" or sign.value in ("!", "transpose")):
                if self.tokens[self.at - 2].value != "}" and sign.value == "!":
                    raise error_at(sign, "this factorial is ambiguous: put what it applies to in brackets")
                item = self.wrapped(item)
            if kind == "MARK":
                item.marks.append(sign.value)
            elif kind == "UNDER":
                if (script := self.atom()).kind not in OPERANDS:
                    raise error_at(script, "syntax error: expected a subscript after _")
                for label in names_in([script]) if item.value == "‖" else ():
                    label.style = "upright" if label.value == "op" else label.style
                item.lower.append(script.rows[0] if script.opens("{", "(") and script.rows[0] else [script])
            else:
                item.upper = self.exponent(item)
            item.end = self.tokens[self.at - 1].end
        return item

    def wrapped(self, item: Item) -> Item:
        group = item.like("GROUP", "{")
        group.rows, group.style = [[item]], "}"
        return group

    def exponent(self, base: Item) -> Row:
        """With its braces, if it has any."""
        row = []
        if self.peek().kind == "SIGN":
            row.append(self.take())
            if row[0].value == "+" or self.peek().kind not in (*OPERANDS, "OPEN", "ACCENT") or self.peek().space:
                raise error_at(
                    row[0], "this sign is ambiguous: write the exponent in brackets, or max(x, 0) for a part"
                )
        head = self.atom()
        if head.opens("{") or base.kind == "BIG":
            return [*row, head]
        row.append(self.scripted(head, exponent=True))
        while (opener := self.peek()).kind == "OPEN" and not opener.space and len(row) < 9:
            call = head.kind in ("FUNCTION", "BIG", "IF") or head.value in notation.CALLED
            entry = opener.value == "[" and head.kind == "NAME" and not self.latex
            if row[-1] is not head or not (entry or (call and opener.value == "(" and head.value != "I")):
                break
            row.append(self.scripted(self.atom(), exponent=True))
        return row


def is_if_call(row: Row, index: int) -> bool:
    """As in if(x > 0, a, b)."""
    bracket = at(row, index + 1)
    return at(row, index).kind == "IF" and bracket.opens("(") and not bracket.space and has(bracket.rows[0], "COMMA")
