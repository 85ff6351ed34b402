"""What a name is said to be, as in `f is convex`, and where it is said to lie, as in `x in R^d`."""

from verify.maths.printing import to_text
from verify.maths.terms import ONE, ZERO, Apply, Entry, Expression, Relation, Variable
from verify.maths.walking import head_of, joined, variables_of
from verify.syntax import ranges
from verify.syntax.arithmetic import apply, operands, shifted, summed_names
from verify.syntax.items import Item, Row, ambiguous, at, error_at, find, has, lone, spelling, split
from verify.syntax.links import Link
from verify.syntax.reader import Reader

_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<"}
_PARTS = {"": "", "+": ">=", "++": ">", ">0": ">", ">=0": ">=", "0": ">=", "star": ">", ">=1": ">"}


def _links(terms: list[Expression], item: Item) -> list[Link]:
    return [Link(term, item) for term in terms]


def membership(reader: Reader, member: Expression, sign: Item, row: Row) -> list[Link]:
    if not row:
        raise error_at(sign, f"syntax error: something is missing after {sign.typed}")
    if sign.value == "subset":
        kind, sizes = _space(reader, row[0])
        if kind != "R" or len(row) > 1 or len(sizes) > 1 or row[0].lower or row[0].marks:
            raise error_at(sign, r"a set can only be declared a subset of \mathbb{R}^d")
        return _links([apply("domain", member, *sizes)], sign)
    if not row[0].upper and (counted := ranges.counted_set(reader, row, sign)):
        low, high = counted
        upper = [] if high == ranges.INFINITY else [Relation(member, "<=", high)]
        return _links([*_integer(member, sign), Relation(low, "<=", member), *upper], sign)
    return _links(_lies_in(reader, member, row), sign)


def _integer(member: Expression, near: Item, note: str = "integer") -> list[Expression]:
    if not isinstance(member, Variable | Entry):
        raise error_at(near, "only a name can be declared an integer")
    return [apply(note, member)]


def _space(reader: Reader, item: Item) -> tuple[str, list[Expression]]:
    """Its letter, and the dimensions in its exponent."""
    script = item.upper[0].rows[0] if item.upper and item.upper[0].opens("{", "(") else item.upper or []
    factors: list[Row] = [[]]
    for each in script:
        times = each.value == "×" or (each.value == "x" and factors[-1] and each is not script[-1])
        factors += [[]] if times else []
        factors[-1] += [] if times else [each]
    sizes = [reader.expression(factor, item) for factor in factors] if script else []
    reader.notes.whole |= {name for size in sizes for name in summed_names(size)}
    return item.value if item.kind in ("SET", "NAME") else "", sizes


def _lies_in(reader: Reader, member: Expression, row: Row) -> list[Expression]:
    item, bracket = row[0], at(row, 1)
    if len(row) == 2 and item.value in ("reals", "simplex", "Delta") and bracket.opens("(", "[") and item.bare:
        inside = lone(bracket.rows[0], "GROUP")
        sizes = reader.listed(inside.rows[0] if inside and inside.opens("[") else bracket.rows[0], item)
        reader.notes.whole |= {name for size in sizes for name in summed_names(size)}
        if bracket.bare and len(sizes) <= 1 + (item.value == "reals"):
            return [apply("in", member, Apply("reals" if item.value == "reals" else "simplex", tuple(sizes)))]
    kind, sizes = _space(reader, item)
    if len(row) > 1 or len(sizes) > 2:
        raise error_at(row[-1], "expected one set, such as (0, 1], [T], Z, R^d or the name of a convex set")
    if kind == "Delta":
        return [apply("in", member, apply("simplex", _simplex_size(reader, item, sizes)))]
    shape: list[Expression] = [apply("in", member, apply("reals", *sizes))] if sizes else []
    if kind in ("R", "Z", "N", "S") and (item.kind == "SET" or kind != "S"):
        return _in_numbers(reader, member, item, sizes, shape)
    if item.opens("(", "[") and len(ends := split(item.rows[0], "COMMA")) == 2 and not item.lower and not item.marks:
        low, high = (spelling(end).removeprefix("+") for end in ends)
        if low != "-∞":
            shape.append(Relation(reader.expression(ends[0], item), "<" if item.value == "(" else "<=", member))
        if high != "∞":
            shape.append(Relation(member, "<" if item.style == ")" else "<=", reader.expression(ends[1], item)))
        return shape or [apply("real", member)]
    if item.opens("{", r"\{") and item.bare and not has(item.rows[0], "RELATION"):
        return [joined("or", [Relation(member, "==", each) for each in reader.listed(item.rows[0], item)])]
    if item.kind != "NAME" or item.upper or item.marks or item.value.endswith("_bb") or reader.vocabulary.scalar:
        raise error_at(item, "expected an interval such as (0, 1] or [1, inf), or Z for the integers")
    return [apply("in", member, reader.name(item))]


def _simplex_size(reader: Reader, item: Item, sizes: list[Expression]) -> Expression:
    inside = lone(item.lower[0], "GROUP") if item.lower else None
    sizes = [*sizes, *(reader.listed(inside.rows[0], item) if inside else reader.indices(item))]
    if len(sizes) != 1:
        raise error_at(item, r"give the simplex its number of coordinates, as in \Delta_K")
    size = ends[0] if (ends := operands(sizes[0], "sub"))[1:] == (ONE,) else sizes[0]
    reader.notes.whole |= set(summed_names(size))
    reader.notes.use(f"A point of the simplex has {to_text(size)} coordinates.")
    return size


def _in_numbers(
    reader: Reader, member: Expression, item: Item, sizes: list[Expression], shape: list[Expression]
) -> list[Expression]:
    part = "".join([*map(spelling, item.lower), *item.marks])
    if part not in _PARTS or (item.value, part) in (("R", "star"), ("Z", "star"), ("R", ">=1")):
        raise error_at(item, "cannot read this part of the numbers: state it as a relation, such as x > 0")
    sign = _PARTS[part]
    if item.value == "S" and len(sizes) == 1:
        kinds: dict[str, Expression] = {
            "": Relation(member, "==", apply("transpose", member)),
            ">=": apply("psd", member),
        }
        return [apply("in", member, apply("reals", *sizes * 2)), kinds.get(sign, apply("pd", member))]
    if item.value == "R":
        if part == "+":
            reader.notes.use("R_+ has 0 in it.")
        return [*(shape or [apply("real", member)]), *([Relation(member, sign, ZERO)] if sign else [])]  # type: ignore[arg-type]
    if sizes or item.value == "S":
        raise error_at(item, "declare the vector in R^d, and name it among the integers")
    if (item.value, part) in (("N", ""), ("Z", "+")):
        return _integer(member, item, "natural")
    least = {">=": ZERO, ">": ONE}.get(">" if part == "+" else sign)
    return [*_integer(member, item), *([Relation(member, ">=", least)] if least else [])]


def described(reader: Reader, row: Row, near: Item) -> list[Link]:
    """Clauses among which some are like `f and g are convex and L-smooth`."""
    found: list[Link] = []
    subjects: Row = []
    waiting: Row = []
    others: Row = []
    for joint, piece in zip(
        [near, *(x for x in row if x.kind in ("AND", "COMMA"))], split(row, "AND", "COMMA"), strict=True
    ):
        cut = find(piece, "IS", "COLON")
        if cut is None and has(piece, "PROPERTY") and not subjects and piece[0].kind == "NAME":
            cut = 1
        if lone(piece):
            waiting += [joint, *piece]
            continue
        if cut is not None:
            subjects, waiting = [*waiting[1::2], _subject(piece[:cut], piece[min(cut, len(piece) - 1)])], []
            piece = piece[cut:]
        elif not has(piece, "PROPERTY") or has(piece, "RELATION"):
            others, waiting, subjects = [*others, *waiting, joint, *piece], [], []
            continue
        if not subjects or waiting:
            raise error_at(at(piece, 0) if piece else joint, "say what has this property, as in 'f is convex'")
        found += [link for subject in subjects for link in _links(_predicate(reader, subject, piece), subject)]
    others += waiting
    return [*found, *(reader.links(others[1:], near) if others else [])]


def _subject(row: Row, near: Item) -> Item:
    """A name, or a sequence written as (a_t)."""
    if len(row) == 1 and row[0].opens("(", "{", r"\{") and not row[0].upper and all(map(lone, row[0].lower)):
        row = row[0].rows[0]
    if len(row) == 2 and row[1].opens("(") and lone(row[1].rows[0]) and row[1].bare:
        row = row[:1]
    if not (name := lone(row)) or name.upper or name.marks:
        raise error_at(near, "only a name can be said to have a property")
    return name


def qualified(reader: Reader, found: list[Link], words: Row) -> list[Link]:
    """As in `T >= 1 integer` and `A in R^{d x d} symmetric`."""
    names = {x for link in found for x in _sides(link.term) if isinstance(x, Variable | Entry)}
    if len(names) != 1 or not all(word.kind == "PROPERTY" and word.bare for word in words):
        raise error_at(words[0], f"say what is {words[0].typed}, in a condition of its own")
    terms = [x for word in words for x in _of_value(reader, next(iter(names)), word, words)]
    return [*found, *_links(terms, words[0])]


def _sides(term: Expression) -> tuple[Expression, ...]:
    return (
        (term.left, term.right) if isinstance(term, Relation) else term.arguments[:1] if isinstance(term, Apply) else ()
    )


def _predicate(reader: Reader, subject: Item, row: Row) -> list[Expression]:
    name, terms = reader.name(subject), []
    if row[0].kind == "COLON":
        terms, row = [_signature(reader, name, row[:4])], row[4:]
    words = [item for item in row if item.kind != "IS"]
    if not words and not terms:
        raise error_at(row[0], "expected a property such as convex")
    tail = find(words, "CONSTANT")
    constant, words = (words[tail + 1 :], words[:tail]) if tail is not None else ([], words)
    for word in words:
        if word.kind != "PROPERTY":
            constant = [*constant, word]
        elif word.value in ("lipschitz", "smooth", "strongly_convex"):
            if not constant or not _is_function(reader, name):
                raise error_at(word, f"write 'f is L-{word.typed}', of a function that is only used with arguments")
            terms, constant = [*terms, apply(word.value, name, reader.expression(constant, word))], []
        elif not constant or tail is not None:
            terms += _of_value(reader, name, word, row)
        else:
            break
    if constant:
        raise error_at(
            constant[0],
            f"cannot read {constant[0].typed}: a property is on the whole space, and is one of convex, concave, "
            f"increasing, decreasing, L-Lipschitz, mu-strongly convex and L-smooth",
        )
    return terms


def _is_function(reader: Reader, name: Expression) -> bool:
    return any(f"{head_of(name)[0]}_".startswith(f"{each}_") for each in reader.vocabulary.functions)


def _signature(reader: Reader, function: Expression, row: Row) -> Expression:
    """As in `f : R^d -> R`."""
    (source, sizes), target = _space(reader, at(row, 1)), at(row, 3)
    whole_space = source == "R" and len(sizes) < 2 and not row[1].lower and not row[1].marks
    if not (whole_space and at(row, 2).kind == "ARROW" and target.value == "R" and target.bare):
        raise error_at(row[0], "an unknown function is defined on all of R or R^d, and its values are numbers")
    return apply("domain", function, *sizes)


def _of_value(reader: Reader, name: Expression, word: Item, words: Row) -> list[Expression]:
    stem, kind = head_of(name)[0] or to_text(name), word.value
    beside = {each.value for each in words}
    if kind == "noun" or (kind == "strictly" and beside & {"increasing", "decreasing", "positive", "negative"}):
        return []
    if stem in reader.vocabulary.sets or "set" in beside:
        if kind in ("convex", "set"):
            return [apply("domain", name)]
    elif _is_function(reader, name):
        if kind == "differentiable":
            reader.notes.use(f"The gradient of {stem} is used only at the points named.")
            return []
        if kind in ("convex", "concave", "increasing", "decreasing"):
            return [apply(kind, name)]
    elif kind in ("increasing", "decreasing"):
        return [_monotone(reader, name, word, "strictly" in beside)]
    elif kind in _SIGNS:
        return [Relation(name, _SIGNS[kind], ZERO)]  # type: ignore[arg-type]
    elif kind in ("integer", "real", "psd", "pd"):
        return [apply(kind, name)]
    elif kind == "symmetric":
        return [Relation(name, "==", apply("transpose", name))]
    raise error_at(word, f"it cannot be stated that {stem} is {word.typed}: state what you use of it")


def _monotone(reader: Reader, name: Expression, word: Item, strictly: bool) -> Expression:
    if isinstance(name, Variable) and name.name in reader.vocabulary.families:
        name = Entry(name.name, (Variable("t"),))
    if not isinstance(name, Entry) or len(name.indices) != 1 or not variables_of(name):
        raise ambiguous(word, word, "a_{t+1} >= a_t, or the like, for a sequence", "f(x) wherever a function f is used")
    if not strictly and "non" not in word.typed.lower():
        reader.notes.use(f"Neighbouring entries of {name.name} may be equal.")
    sign = (">" if word.value == "increasing" else "<") + ("" if strictly else "=")
    return Relation(Entry(name.name, (shifted(name.indices[0], 1),)), sign, name)  # type: ignore[arg-type]
