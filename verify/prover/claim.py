"""An inequality as a claim. Declaring one reads nothing, so a catalogue of them imports quickly."""

from collections.abc import Iterable
from typing import Unpack

from verify.claims.errors import BadInput
from verify.claims.exhibits import Note
from verify.claims.inequalities import InequalityStatement
from verify.support.claim import AboutOptions, Claim, Finding
from verify.support.effort import Effort
from verify.syntax.typed import Read, Typed

Texts = str | Iterable[str]


class InequalityClaim(Claim):
    statement: InequalityStatement

    def __init__(self, id: str, texts: Typed, about: AboutOptions) -> None:
        super().__init__(id, lambda: self.read().statement, about)
        self.texts, self.typed, self.steps = texts, (texts.claim, *texts.given), texts.steps

    def read(self) -> Read:
        from verify.syntax.statements import read_typed

        return read_typed(self.texts)

    def search(self, effort: Effort) -> Finding:
        from verify.prover.deciding import decide

        read = self.read()
        finding = decide(read.statement, read.steps, effort)
        conventions = [Note("Conventions", "\n".join(read.conventions))] if read.conventions else []
        return Finding(finding.evidence, [*conventions, *finding.exhibits])


def inequality(
    id: str,
    claim: str,
    *,
    given: Texts = (),
    integers: Texts = (),
    random: Texts = (),
    steps: Texts = (),
    **about: Unpack[AboutOptions],
) -> InequalityClaim:
    """The claim that `claim`, in typed maths, holds for all values that satisfy `given`.

    A `given` of the form `name = expr` is a definition. Variables are real unless named in `integers`, and those named
    in `random` are random variables. Each of `steps` is proved in turn, and then helps to prove the next and the claim.
    """
    return InequalityClaim(id, typed_of(claim, given, integers, random, steps), about)


def typed_of(claim: str, given: Texts = (), integers: Texts = (), random: Texts = (), steps: Texts = ()) -> Typed:
    if not isinstance(claim, str):
        raise BadInput(f'a claim is text such as "x <= x^2 + 1", not {claim!r:.80}')
    lists = {"given": given, "integers": integers, "random": random, "steps": steps}
    return Typed(_storable(claim), **{what: as_texts(texts, what) for what, texts in lists.items()})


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
