"""An inequality as a claim. Declaring one reads nothing, so a catalogue of them imports quickly."""

from collections.abc import Iterable, Mapping
from typing import Unpack

from msgspec.structs import replace

from verify.certificates.exhibits import Note
from verify.claims.errors import BadInput
from verify.prover.composing.citations import Citing, Use
from verify.support.claim import AboutOptions, Claim, Finding
from verify.support.effort import Effort
from verify.syntax.typed import Typed

Texts = str | Iterable[str]
Cited = str | Claim | tuple[str | Claim, str]
Uses = str | Claim | Iterable[Cited]

_STORED = Note(
    "Stored proof",
    "This run did not search. It took the proof from the published audit, and the checker replayed all of it.",
)


class InequalityClaim(Citing):
    def search(self, effort: Effort) -> Finding:
        from verify.prover.composing.deciding import decide_with_citations

        finding = decide_with_citations(self.node(), effort)
        return Finding(finding.evidence, [*self._conventions(), *finding.exhibits])

    def stored(self) -> Finding | None:
        from verify.prover.composing.stored import stored_proof

        proof = stored_proof(self.node())
        return Finding(proof, [*self._conventions(), _STORED]) if proof else None

    def _conventions(self) -> list[Note]:
        conventions = self.read().conventions
        return [Note("Conventions", "\n".join(conventions))] if conventions else []


def inequality(
    id: str,
    claim: str,
    *,
    given: Texts = (),
    integers: Texts = (),
    random: Texts = (),
    steps: Texts = (),
    uses: Uses = (),
    assumed: bool = False,
    **about: Unpack[AboutOptions],
) -> InequalityClaim:
    """The claim that `claim`, in typed maths, holds for all values that satisfy `given`.

    A `given` of the form `name = expr` is a definition. Variables are real unless named in `integers`, and those named
    in `random` are random variables. Each of `steps` is proved in turn, and then helps to prove the next and the claim.

    The proof may cite each of `uses`: a claim or its id, perhaps with values, as in "ID with x = 1/T; a[i] = g[i]^2"
    or (claim, "x = 1/T"). A claim that is `assumed` is not audited, and whatever uses it is proved given it.
    """
    listed = [uses] if isinstance(uses, str | Mapping) or not isinstance(uses, Iterable) else uses
    declared = InequalityClaim(id, typed_of(claim, given, integers, random, steps), about, tuple(map(_use, listed)))
    if type(assumed) is not bool:
        raise BadInput(f"assumed is true or false, not {assumed!r:.80}")
    if assumed and (declared.uses or declared.steps):
        raise BadInput("an assumed claim has no proof, so it takes no steps and uses nothing")
    if declared.about.states:
        raise BadInput("states is for claims about cases or trials: an inequality is its own statement")
    declared.about = replace(declared.about, assumed=assumed)
    return declared


def _use(cited: object) -> Use:
    match cited:
        case Claim():
            return Use(cited.id, (), cited)
        case str():
            id, _, values = _storable(cited).partition(" with ")
            return Use(id.strip(), _values(values))
        case (str() | Claim() as claim, str(values)):
            return _use(claim)._replace(values=_values(_storable(values)))
    raise BadInput(f"uses is a list of claims or their ids, and {cited!r:.80} is neither")


def _values(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))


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
