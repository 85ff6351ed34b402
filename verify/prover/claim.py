"""An inequality as a claim. Declaring one reads nothing, so a catalogue of them imports quickly."""

from collections.abc import Iterable
from typing import Unpack

from verify.claims.about import AboutOptions
from verify.claims.claim import Claim, Finding
from verify.claims.effort import Effort
from verify.claims.errors import BadInput
from verify.claims.inequalities import InequalityStatement

Texts = str | Iterable[str]


class InequalityClaim(Claim):
    statement: InequalityStatement

    def __init__(self, id: str, statement: InequalityStatement, steps: tuple[str, ...], about: AboutOptions) -> None:
        super().__init__(id, statement, about)
        self.steps = steps

    def search(self, effort: Effort) -> Finding:
        from verify.prover.deciding import decide

        return decide(self.statement, self.steps, effort)


def inequality(
    id: str, claim: str, *, given: Texts = (), integers: Texts = (), steps: Texts = (), **about: Unpack[AboutOptions]
) -> InequalityClaim:
    """The claim that `claim`, in typed maths, holds for all values that satisfy `given`.

    A `given` of the form `name = expr` is a definition. Variables are real unless named in `integers`. Each of
    `steps` is proved in turn, and then helps to prove the next and the claim.
    """
    return InequalityClaim(id, statement_of(claim, given, integers), as_texts(steps, "steps"), about)


def statement_of(claim: str, given: Texts, integers: Texts) -> InequalityStatement:
    if not isinstance(claim, str):
        raise BadInput(f'a claim is text such as "x <= x^2 + 1", not {claim!r:.80}')
    return InequalityStatement(_storable(claim), as_texts(given, "given"), as_texts(integers, "integers"))


def as_texts(texts: Texts, what: str) -> tuple[str, ...]:
    listed = tuple(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else (texts,)
    if isinstance(texts, dict) or not all(isinstance(text, str) for text in listed):
        raise BadInput(f"{what} is a text or a list of texts, not {texts!r:.80}")
    return tuple(map(_storable, listed))


def _storable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise BadInput(f"character {error.start + 1} of {text!a:.80} is not UTF-8 text") from None
    return text
