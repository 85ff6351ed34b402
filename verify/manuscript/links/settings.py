"""Words that tie a formula to a setting, as "for linear losses" and "without noise" do.

No list could hold all settings, so the list is of the words that name none.
"""

import re

_NEUTRAL_WORDS = """
    a an the this that these those such our its their both all any every each some one same other
    of and to by as be is are we it there which us also only just now then let consider suppose assume
    for in under with without at on given against among over between into throughout
    first second third fourth last final next previous preceding following above below former latter remaining
    left right left-hand right-hand hand side sides inner outer middle upper lower
    term terms sum sums summand summands part parts step steps line lines bound bounds inequality inequalities equality
    equation equations identity expression formula factor numerator denominator integral expectation average
    claim statement result proof lemma theorem corollary proposition definition definitions section subsection chapter
    appendix paper work thesis lecture notes eq notation notations convention conventions choice choices value values
    simplicity brevity convenience clarity short shorthand completeness ease sake purpose reason moment instance example
    particular addition fact turn words view light total summary conclusion general generality loss detail place
    mind what follows sequel rest remainder end start beginning least most
    round rounds time times iteration iterations episode episodes arm arms action actions expert experts player players
    index indices coordinate coordinates point points number numbers integer integers real reals vector vectors matrix
    constants parameter parameters state states pair pairs set function functions sequence problem horizon
    rate learning size radius diameter arbitrary possible single suitable universal absolute respect
    probability high surely almost event
"""
_NEUTRAL = frozenset(_NEUTRAL_WORDS.split())
_HARMLESS = re.compile(
    r"\$[^$]*\$|\\\w+\{[^{}]*\}?|given (?:an?|the) [a-z]+ (?=\$)|^in [a-z]+ (?=\$\w\$)|^in order to.*|(?<!^)\bfrom\b"
    r"|^(?:after|before) (?:some |a little )?(?:\w+ing|algebra|calc|simpl).*"
    r"|\b(?:any|each|every) fixed|\b(?:fixed|constant)\b(?! [a-z])"
    r"|\bthe (?:[a-z-]+ ){1,2}(?:terms?|sums?|parts?|bounds?|(?:in)?equalit\w+|steps?|tail|event)\b(?! [a-z])"
)
"""Formulas, references, and words that point to a piece of the proof."""
_PLACES = (
    r"for|in|under|without|at|on|against|among|absent|barring|inside|outside|within|near|during|restricted to"
    r"|along|around|after|before|beyond|between|throughout|until|prior to|up to|apart from|ignoring|modulo"
    r"|(?:each|every) time|to(?= first| leading)|from(?= round| time)"
)
_MAIN_CLAUSE = r" (?:and )?(?:we|it|there|one|then|let|define|set)\b|(?<=\$|s) the\b"
_REST = rf"(?!some |which )(?:(?!{_MAIN_CLAUSE})[^$,.;:()]|\$[^$]*\$)+"
_OPENING = re.compile(
    r"(?:^|[,;:] |\b(?:that|and|but|so|thus|hence|then|now|also|whereas|while|holds|have) )(?:only )?"
    rf"((?:{_PLACES}|with|given|assuming) {_REST})",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"[\s,(]*(?:(?:which )?(?:holds?|is (?:true|valid)),? (?:only )?(with {_REST})?)?"
    rf"(?:only )?((?:{_PLACES}) {_REST})?"
)
_SUBJECT = re.compile(
    r"(?:^|, |\bthat )(?!(?:\w+ )*(?:[Ww]e|[Tt]he|[Tt]his|[Ii]t) )((?:[A-Za-z-]+ ){2,4})"
    r"(?:satisf(?:y|ies)|ha(?:ve|s)|obeys?|enjoys?|admits?|means that) $"
)
_SUPPOSES = re.compile(r"(?:Suppose|Assume|If|When|Under|Let|Consider) .*?(?=,? then\b|, we\b|[\s.,:;]*$)")
_TURNS = re.compile(
    r"(?:(?:now|next|first|finally|we|let us),? )*"
    rf"((?:{_PLACES}|when|if|(?:consider|treat|take|turn to|start with|focus on)(?= [^$]*[.,])) {_REST})",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"(?:,? and (?:that )?|, )?((?:(?!,? and |, )[^$]|\$[^$]*\$)+)")
_NAMES = re.compile(r"\$ (?:be the|denotes?)\b")


def settings(before: str, after: str = "", names_it: bool = False) -> list[str]:
    """Those that the words around a formula put it in. If `names_it`, as in "for a discount $", those end at it."""
    words = re.sub(r"\\(?:ref|cite)\{[^{}]*\}", r"…", before)
    opening = (x[1] for x in _OPENING.finditer(words) if not (names_it and x.end() == len(words)))
    others = (y for x in (_SUBJECT.search(words), _CLOSING.match(after)) if x for y in x.groups())
    return [x.strip().removesuffix(" and") for x in (*opening, *others) if x and names_a_setting(x)]


def turn_to_setting(sentence: str) -> str:
    """Its opening, if that is such as "Now consider convex losses"."""
    found = _TURNS.match(sentence)
    return found[1] if found and names_a_setting(found[1]) else ""


def supposed_clauses(sentence: str) -> list[re.Match[str]]:
    """The parts of its opening, if that is a hypothesis. To name a quantity supposes nothing."""
    opening = _SUPPOSES.match(sentence)
    clauses = _CLAUSE.finditer(sentence, 0, opening.end()) if opening else ()
    is_plain = sentence.startswith(("Let", "Consider"))
    return [x for x in clauses if not _NAMES.search(x[0]) and (names_a_setting(x[0]) or not (is_plain or x.start()))]


def names_a_setting(phrase: str) -> bool:
    words = re.findall(r"[a-z][a-z-]+", _HARMLESS.sub("", phrase.lower()))
    return not _NEUTRAL.issuperset(words)
