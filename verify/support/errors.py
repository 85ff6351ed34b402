"""Saying where bad input is."""

from collections.abc import Iterator
from contextlib import contextmanager

from verify.claims.errors import BadInput


@contextmanager
def located(place: str, fault: type[Exception] = BadInput) -> Iterator[None]:
    """Report a `fault` as bad input, with its place, if it has one, in front."""
    try:
        yield
    except fault as error:
        raise BadInput(f"{place}: {error}" if place else str(error)) from None
