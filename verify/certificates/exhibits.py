"""Tables, plots and text that explain a verdict. They are for people, and the checker ignores them."""

from typing import Literal

from verify.claims.codec import Data, Tagged


class Note(Tagged, frozen=True, tag="note"):
    title: str
    text: str


class Listing(Tagged, frozen=True, tag="listing"):
    """Text whose layout matters, such as a proof or a script."""

    title: str
    text: str
    suffix: Literal["", ".py"] = ""
    """If given, the listing is also saved beside the certificate, as a file with this ending."""


class Table(Tagged, frozen=True, tag="table"):
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Series(Data, frozen=True):
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    style: Literal["line", "dashed", "points", "area"] = "line"
    """An area is the polygon with these corners. Series that share a label share a colour."""


class Plot(Tagged, frozen=True, tag="plot"):
    """All numbers are finite Python floats."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    log_x: bool = False
    log_y: bool = False


Exhibit = Note | Listing | Table | Plot
