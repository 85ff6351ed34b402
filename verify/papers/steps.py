"""Patterns of an author's steps, as text in the strict grammar."""

ROUNDS, POINTS = "t in 1..T", "k in 1..K"


def over_rounds(term: str) -> str:
    return f"sum({term} for {ROUNDS})"


def over_points(term: str) -> str:
    return f"sum({term} for {POINTS})"


def each(over: str, *relations: str) -> list[str]:
    """The relations for all values of an index, such as "t in 1..T"."""
    return [f"all({relation} for {over})" for relation in relations]


def in_case(condition: str, *relations: str) -> list[str]:
    return each(f"j in 1..1 if {condition}", *relations)


def exchange(before: str, outer: str, term: str, inner: str, after: str) -> list[str]:
    """The sum of `before` over `outer` is that of `after` over `inner`, since each is the double sum of `term`."""
    first, last = f"sum({before} for {outer})", f"sum({after} for {inner})"
    nested, exchanged = f"sum(sum({term} for {inner}) for {outer})", f"sum(sum({term} for {outer}) for {inner})"
    return [f"{first} == {nested}", f"{nested} == {exchanged}", f"{exchanged} == {last}", f"{first} == {last}"]
