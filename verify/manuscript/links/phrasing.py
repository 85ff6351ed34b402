"""An edit in an author's words, and in the document's own symbols."""

import re
from collections.abc import Mapping

from verify.manuscript.links.matrices import NORM, POWER
from verify.manuscript.links.remainders import total
from verify.manuscript.links.terms import is_unknown, name_of, text_of
from verify.maths.terms import Apply, Binder, Entry, Expression, Number, Relation
from verify.maths.walking import children, map_children, parts
from verify.support.terms import signed_addends
from verify.syntax.arithmetic import negative, operands, whole
from verify.syntax.latex import to_latex

Spellings = Mapping[Expression, str]
_SIGNS = {"==": "=", "<=": r"\le", ">=": r"\ge"}
_PRINTED = {NORM: r"\|#0\|_{#1}", POWER: "#0^{#1}"}
_SHORT = 14
"""Parts of a term that is quoted whole."""


def edit_in_words(old: Relation, new: Relation, spellings: Spellings) -> str:
    if old.sign != new.sign:
        return f"${_SIGNS.get(old.sign, old.sign)}$ should be ${_SIGNS.get(new.sign, new.sign)}$"
    side, pair = ("left", (old.left, new.left)) if old.left != new.left else ("right", (old.right, new.right))
    if operands(pair[1], "add", "sub")[:1] == (pair[0],) and len(children(pair[1])) == 2:
        sign, missing = "-" * bool(operands(pair[1], "sub")), children(pair[1])[1]
        return f"on the {side}, the term ${sign}{_written(missing, spellings)}$ is missing"
    before, after = _changed(*pair)
    if Apply("neg", (before,)) == after or Apply("neg", (after,)) == before:
        return f"on the {side}, the sign of ${_written(before, spellings)}$ should be changed"
    return f"on the {side}, ${_written(before, spellings)}$ should be ${_written(after, spellings)}$"


def with_plain_signs(term: Expression) -> Expression:
    """With `a - (-b)` as `a + b`, and `a + (-b)` as `a - b`."""
    term = map_children(with_plain_signs, term)
    if not operands(term, "add", "sub"):
        return term
    signed = [
        (-sign, negative(x)) if isinstance(x, Number) and x.value < 0 else (sign, x) for sign, x in signed_addends(term)
    ]
    is_odd = any(operands(x, "neg") or (isinstance(x, Number) and x.value < 0) for x in children(term)[1:])
    return total(signed) if is_odd else term


def _changed(old: Expression, new: Expression) -> tuple[Expression, Expression]:
    """The term that holds the change, or a smaller part if that is long."""
    is_alike = map_children(lambda _: whole(0), old) == map_children(lambda _: whole(0), new)
    pairs = [(x, y) for x, y in zip(children(old), children(new), strict=False) if x != y]
    if not is_alike or len(pairs) != 1 or isinstance(old, Entry) or not children(old):
        return old, new
    inner, is_long = pairs[0][0], len(list(parts(old))) > _SHORT
    is_sum = len(signed_addends(old)) > 1 or (isinstance(old, Binder) and inner == old.body)
    return _changed(*pairs[0]) if (is_sum or is_long) and (children(inner) or (is_sum and is_long)) else (old, new)


def _written(term: Expression, spellings: Spellings) -> str:
    if term in spellings:
        return spellings[term]
    texts: list[str] = []

    def hidden(node: Expression) -> Expression:
        is_whole = is_unknown(node) or getattr(node, "operator", "") in ("log", "exp", "sqrt", "min", "max", "abs")
        if not is_whole or not (text := spellings.get(node) or _respelt(node, spellings) or _filled(node, spellings)):
            return map_children(hidden, node)
        texts.append(text)
        return Entry("Z", (whole(len(texts) - 1),))

    def restored(found: re.Match[str]) -> str:
        text = texts[int(found[1])]
        return (
            f"{{{text}}}"
            if found[2] and "^" in text and text[-1] not in ")]|"
            else f"({text})"
            if found[2] and " " in text and text[-1] not in ")]|}"
            else text
        )

    latex = re.sub(r"(?:\\cdot (?=\\left))?\\(?:left|right)(?![a-z])", "", to_latex(hidden(with_plain_signs(term))))
    return re.sub(r"Z_\{(\d+)\}(?=(\^)?)", restored, latex)


def _filled(term: Expression, spellings: Spellings) -> str:
    """The text of an opaque term, with its arguments. The bars around a norm only say that it is not negative."""
    term = next((x for x in operands(term, "abs") if text_of(x) == NORM), term)
    text = _PRINTED.get(text_of(term), text_of(term).removeprefix("matrix product "))
    holes = {f"#{number}": each for number, each in enumerate(children(term)[1:])}

    def argument(hole: re.Match[str]) -> str:
        if (each := holes.get(hole[0])) is None:
            return hole[0]
        needs_brackets = len(signed_addends(each)) > 1 and text_of(term).startswith("matrix")
        return f"({_written(each, spellings)})" if needs_brackets else _written(each, spellings)

    return re.sub(r"#\d+", argument, text)


def _respelt(entry: Expression, spellings: Spellings) -> str:
    """From another member of its family, such as `p_{t+1}(i)` from `p_t(i)`."""
    for other, text in spellings.items() if isinstance(entry, Entry) else ():
        if isinstance(other, Entry) and name_of(other) == name_of(entry) and len(other.indices) == len(children(entry)):
            changes = [pair for pair in zip(other.indices, children(entry), strict=True) if pair[0] != pair[1]]
            old, new = (to_latex(x).replace(" ", "") for x in changes[0])
            found = re.split(
                rf"(?<![A-Za-z\\]){re.escape(old)}(?![A-Za-z])", text.replace(" + ", "+").replace(" - ", "-")
            )
            if len(changes) == 1 and len(found) == 2:
                return (f"{{{new}}}" if found[0].endswith(("_", "^")) and len(new) > 1 else new).join(found)
    return ""
