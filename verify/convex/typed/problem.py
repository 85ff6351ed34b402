"""Everything that `verify mass` is given, read and checked."""

from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from bandit_algorithms.convex.bodies import Box, Region
from bandit_algorithms.convex.cells import ALWAYS_EXACT
from bandit_algorithms.convex.functions import Function
from bandit_algorithms.rationals import Point, point
from verify.claims.codec import Data
from verify.claims.errors import BadInput
from verify.convex.boundary import farthest
from verify.convex.limits import SMALLEST_EPS
from verify.convex.masses.measures import MOST_VARIABLES, MeasureName, chosen_measure, default_threshold
from verify.convex.typed.body import read_body, read_conditions
from verify.convex.typed.curves import read_curves
from verify.convex.typed.forms import Space, show_number
from verify.convex.typed.function import Checked, read_flat, read_function
from verify.maths.printing import to_text
from verify.maths.walking import variables_of
from verify.support.errors import located
from verify.syntax.parser import parse_clauses, parse_expression

FINEST_SAMPLED = Fraction(1, 10**13)
"""Floating point cannot see a gap of threshold·ε that is smaller."""
CHORD_ACCURACY = Fraction(1, 1024)
"""A search for g takes the mass of hundreds of sets, and takes fewer chords."""


class Inputs(Data, frozen=True):
    """As typed."""

    body: tuple[str, ...]
    f: str
    eps: str
    threshold: str | None = None
    g: str | None = None
    x0: str | None = None
    measure: MeasureName | None = None


@dataclass(frozen=True)
class Problem:
    inputs: Inputs
    """With the measure and the threshold filled in, as a certificate stores them."""
    measure: MeasureName
    space: Space
    body: Region
    f: Function
    g: Checked | None
    eps: Fraction
    threshold: Fraction
    x0: Point
    exact: bool
    """All is piecewise linear and rational, and every hypothesis is certain."""
    chord_error: Fraction
    """On the line: the errors in f and g matter no more than this relative change of the threshold."""
    echo: str
    """The body and the functions, as they were read."""


def read_problem(inputs: Inputs) -> Problem:
    try:
        return _read(inputs)
    except ArithmeticError as error:
        raise BadInput(f"the numbers are too extreme to work with ({error}): bring them nearer to 1") from None


def _read(inputs: Inputs) -> Problem:
    with located("in --body"):
        conditions, space = read_conditions(inputs.body, max(MOST_VARIABLES.values()))
    measure = chosen_measure(inputs.measure, space.dimension)
    typed_threshold = str(default_threshold(measure, space.dimension)) if inputs.threshold is None else inputs.threshold
    inputs = replace(inputs, measure=measure, threshold=typed_threshold)
    eps, threshold = _positive("--eps", inputs.eps, space), _positive("--threshold", typed_threshold, space)
    if measure == "cone" and threshold >= 1:
        raise BadInput(f"for the cone measure --threshold must be below 1, and not {show_number(threshold)}")
    with located("in --f"):
        nodes = {"f": parse_expression(inputs.f, space.names)}
    if inputs.g is not None:
        with located("in --g"):
            nodes["g"] = parse_expression(inputs.g, space.names)
    given = None if inputs.x0 is None else _point(inputs.x0, space)

    body = read_body(conditions, space)
    accuracy = CHORD_ACCURACY if "g" in nodes else 8 * CHORD_ACCURACY
    if space.dimension == 1:
        body = _interval(body, space)
        functions = {name: flat for name, node in nodes.items() if (flat := read_flat(name, node, body, space))}
        if len(functions) < len(nodes):
            _require_resolution(threshold * eps)
            knots = [x for (x,) in (body.low, body.high, given or body.low) if body.contains((x,))]
            functions = read_curves(nodes, knots, space, eps, threshold, accuracy) | functions
            space.rounded = True
    else:
        functions = {name: read_function(name, node, body, space) for name, node in nodes.items()}
    f, g = functions["f"], functions.get("g")
    x0 = _minimiser(f, given, body, space)
    if g:
        _require_dip(g, eps, space, strictly=measure == "ladder")
    exact = all(each.exact for each in functions.values()) and not space.rounded
    if not (exact and space.dimension <= ALWAYS_EXACT):
        _require_resolution(threshold * eps)
    read = [f"K = {{{', '.join(map(to_text, conditions))}}}", *(f"{k} = {to_text(v)}" for k, v in nodes.items())]
    chord_error = Fraction(0) if exact else 3 * accuracy
    return Problem(inputs, measure, space, body, f.function, g, eps, threshold, x0, exact, chord_error, ", ".join(read))


def _interval(body: Region, space: Space) -> Box:
    space.rounded |= not isinstance(body, Box)
    return Box(farthest(body, point(-1)), farthest(body, point(1)))


def _require_dip(g: Checked, eps: Fraction, space: Space, *, strictly: bool) -> None:
    """Theorem 1 asks for g(α) < −ε. The paper's case n = 1 and the cone measure ask only for ≤."""
    lowest = g.function.bounds(g.minimiser)[1]
    if lowest > -eps or (lowest == -eps and strictly):
        raise BadInput(
            f"g must dip {'' if strictly else 'to or '}below −ε = {show_number(-eps)}, but its least value is "
            f"{show_number(lowest)}, at {space.show(g.minimiser)}"
        )


def _require_resolution(gap: Fraction) -> None:
    if gap < FINEST_SAMPLED:
        raise BadInput("this mass may have to be estimated, and for that the limit is threshold·ε ≥ 1e-13")


def _positive(option: str, text: str, space: Space) -> Fraction:
    with located(f"in {option}"):
        value = space.constant(parse_expression(text, ()))
    if not SMALLEST_EPS <= value <= 1 / SMALLEST_EPS:
        raise BadInput(f"{option} must be positive, from 1e-30 to 1e30, and not {show_number(value)}")
    return value


def _point(text: str, space: Space) -> Point:
    """`1/2`, `0.1, 0.2` or `(0.1, 0.2)` in the order of the variables, or `y = 0.2, x = 0.1`."""
    with located("in --x0"):
        if "=" in text:
            named = {to_text(each.left): each.right for each in parse_clauses(text, space.names).definitions}
            nodes = [named[name] for name in space.names if name in named and not variables_of(named[name])]
        else:
            bare = text.strip()
            bracketed = "," in bare and bare[0] + bare[-1] in ("()", "[]")
            nodes = [parse_expression(part, ()) for part in (bare[1:-1] if bracketed else bare).split(",")]
        if len(nodes) != space.dimension:
            raise BadInput(f"give one number for each of {', '.join(space.names)}, with commas between them")
        return tuple(map(space.constant, nodes))


def _minimiser(f: Checked, given: Point | None, body: Region, space: Space) -> Point:
    least = f.function.bounds(f.minimiser)[1]
    lowest = f"{show_number(least)} at {space.show(f.minimiser)}"
    if least < -space.slack:
        raise BadInput(f"f must not be negative, but it is {lowest}")
    if given is None:
        return f.minimiser
    if not body.contains(given):
        raise BadInput(f"--x0 is not in the body: {space.show(given)}")
    if (value := f.function.bounds(given)[0]) > least + space.slack:
        raise BadInput(f"--x0 is not a minimiser: f is {show_number(value)} at {space.show(given)}, but {lowest}")
    if value < -space.slack:
        raise BadInput(f"f must not be negative, but it is {show_number(value)} at {space.show(given)}")
    return given
