"""From the options that name a decision set, as typed, to that set."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify.claims.errors import BadInput
from verify.claims.games import Arms, Ball, Box, Contexts, ConvexSet, DecisionSet, Points, Simplex, Space
from verify.trials.options import Number, exact, whole

MAX_ARMS = 2000
MAX_COORDINATES = 50_000
MAX_DIMENSION = 200
ARMS_WITH_CONTEXTS = 5


def decision_set(
    arms: int | None,
    points: str | Path | Sequence[Sequence[float]] | None,
    convex: str | ConvexSet | None,
    contexts: Number | None,
) -> DecisionSet | None:
    if sum(choice is not None for choice in (arms, points, convex)) > 1:
        raise BadInput("give only one of arms, points and convex")
    if contexts is not None:
        if points is not None or convex is not None:
            raise BadInput("contexts belong to arms, and not to points or a convex set")
        count = whole(ARMS_WITH_CONTEXTS if arms is None else arms, "the number of arms", 2, MAX_ARMS)
        features = whole(contexts, "the number of features", 1, MAX_DIMENSION)
        _check_coordinates("a round's contexts", count * features)
        return Contexts(count, features)
    if arms is not None:
        return Arms(whole(arms, "the number of arms", 2, MAX_ARMS))
    if points is not None:
        from verify.trials.simulation.tables import read_numbers

        values = read_numbers(points, "the points").values
        _check_coordinates("the points", values.size)
        return Points(tuple(tuple(exact(x, "a coordinate") for x in row) for row in values.tolist()))
    return None if convex is None else _convex_set(convex)


def _check_coordinates(what: str, count: int) -> None:
    if count > MAX_COORDINATES:
        raise BadInput(f"{what} have {count:,} coordinates, over the limit of {MAX_COORDINATES:,}")


def _convex_set(convex: str | ConvexSet) -> ConvexSet:
    kinds: dict[str, tuple[Any, tuple[int, ...]]] = {
        "ball": (Ball, (1, 2)),
        "box": (Box, (1, 3)),
        "simplex": (Simplex, (1,)),
        "space": (Space, (1,)),
    }
    if isinstance(convex, ConvexSet):
        name, numbers = type(convex).__name__, [getattr(convex, field) for field in convex.__struct_fields__]
    else:
        name, *numbers = str(convex).split(":")
    kind, lengths = kinds.get(name.strip().lower(), (None, ()))
    if len(numbers) not in lengths:
        raise BadInput(
            f"a convex set is ball:N, ball:N:RADIUS, box:N, box:N:LOW:HIGH, simplex:N or space:N, not {convex!r:.80}"
        )
    size = whole(numbers[0], "the dimension", 2 if kind is Simplex else 1, MAX_DIMENSION)
    chosen: ConvexSet = kind(size, *(exact(number, f"a size of the {name}") for number in numbers[1:]))
    return chosen
