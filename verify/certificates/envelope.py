"""The whole certificate: the part that is checked, how it was made, and its author's notes."""

from verify.certificates.about import About, ProfileName
from verify.certificates.exhibits import Exhibit
from verify.claims.certificate import CheckedPart

FORMAT = 2


class Certificate(CheckedPart, frozen=True):
    seed: int
    profile: ProfileName
    versions: dict[str, str]
    cpu_seconds: float
    typed: tuple[str, ...] = ()
    """The maths as the user typed it. It is not checked, so it is never shown in place of the statement."""
    digest: str = ""
    """Of the inputs and the code that the search was given, so that `--resume` can tell when they have changed."""
    about: About = About()
    exhibits: tuple[Exhibit, ...] = ()
