"""Quadratic forms of diagonal matrices, as sums over coordinates."""

from collections.abc import Iterator, Sequence

from verify.manuscript.links.counting import Law
from verify.manuscript.links.matrices import is_diagonal_entry, is_word, letters_of
from verify.manuscript.links.terms import occurrences, set_of, shown
from verify.maths.terms import ONE, Apply, Binder, Entry, Expression, Relation, Variable
from verify.maths.walking import children, variables_of
from verify.syntax.arithmetic import apply, operands


def diagonal_forms(goal: Relation, near: Sequence[Expression]) -> Iterator[Law]:
    """x^T D y as a sum, if the link sums over the diagonal of D."""
    entries = ((x, around[-1]) for x, around in occurrences(goal) if is_diagonal_entry(x) and len(around) == 1)
    for entry, total in dict.fromkeys(entries):
        index, matrix = Variable(total.index), Variable(entry.name) if isinstance(entry, Entry) else None
        is_whole = total.operator == "sum" and total.ends[:-1] == (ONE,) and not total.where and not set_of(total)
        forms = (x for term in (goal, *near) for x, around in occurrences(term) if is_word(x) and not around)
        for form in dict.fromkeys(forms) if is_whole and children(entry) == (index, index) else ():
            match letters_of(form):
                case [Apply("transpose", (left,)), middle, right] if middle == matrix:
                    one, other = _coordinate(left, index), _coordinate(right, index)
                    if one and other and index.name not in variables_of(form):
                        found = Binder("sum", index.name, total.ends, apply("mul", entry, one, other))
                        unmet = f"“{shown(middle)} is diagonal, of size {shown(total.ends[1])}”"
                        yield Law(Relation(form, "==", found), (), (unmet,))


def _coordinate(vector: Expression, index: Variable) -> Expression | None:
    if isinstance(vector, Variable | Entry):
        return Entry(vector.name, (*children(vector), index))
    found = [x for each in operands(vector, "add", "sub", "neg") if (x := _coordinate(each, index))]
    return (
        Apply(vector.operator, tuple(found))
        if isinstance(vector, Apply) and found and len(found) == len(children(vector))
        else None
    )
