"""Words that narrow down a formula, as in "for some t", "for every suboptimal arm k" and "unless x > 0"."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from msgspec.structs import replace as replace_fields

from verify.manuscript.document import Sentence
from verify.manuscript.links import wording
from verify.manuscript.links.claims import Said
from verify.manuscript.links.settings import settings, turn_to_setting
from verify.manuscript.links.terms import SIZES, is_measured, is_parameter, unknowns
from verify.manuscript.links.validity import borrowed, introduces, particular, supposing
from verify.manuscript.links.wording import CLAUSE, EVERY, FOR, KIND, LARGE, LETTER, MEMBER, WHICH
from verify.maths.terms import ZERO, Variable
from verify.maths.walking import children, parts, variables_of

_NOT_ASSERTED = re.compile(
    r"(?:(?i:\b(?:whether|roughly|ideally|heuristically|informally|until|stops? (?:once|when)|runs? while),?)"
    r"|^while|^else if|indicates? that|(?:[Ww]e say|[Ww]e call|is called|is said)\b.*\bif\b.*"
    r"|\b(?:[Tt]o see|[Ww]e argue)(?: that)?|(?:[Ee]quality(?: holds)?|attained|achieved|tight) (?:for|when|at)) $"
)
_TAKEN_BACK = re.compile(
    r"\W*(?:holds? )?(?:or\b(?! equivalently|,)|if and only if|iff\b|up to (?!time|round|\$)|mod\b|infinitely often"
    r"|(?:recovers|corresponds|reduces|would)\b"
    r"|need not|may (?:not|fail)|(?:is|will be) (?:proved|shown) (?:as follows|below|next)"
    r"|(?:then )?(?:we are done|there is nothing to))"
)
_BY_CHANCE = re.compile(r" (?:w\.p\.|with probability) \$(?!1\$|1 ?- ?[^$]*(?:delta|epsilon|T|e\^|exp))")
"""One of the values that a variable takes."""
_CUSTOMARY = re.compile(r"\b(?:(?:standard|common|customary|usual) to|usually|typically|often|commonly)\b")
_ON_AVERAGE = re.compile(r"\W*(?:holds? )?(?:in expectation|on average)")
_PROVISO = re.compile(
    r"\W*(?:holds? )?((?:unless|except|when(?:ever)?|(?:only )?if|provided|as (?:long|soon) as|eventually"
    r"|asymptotically|otherwise|else(?:where)?|for (?:all |the )*(?:other|remaining)|on(?= \$[\[(])"
    rf"|\w (?:even|odd)|for(?= \$[^$]*\$,? (?:and|or) \$[^$]*\$ (?:for \$|otherwise)))\b{CLAUSE})"
)
_CONNECTIVES = (
    r"and|but|so|thus|hence|then|therefore|also|now|moreover|furthermore|finally|indeed|clearly|here|i\.e\.|since"
    r"|because|as|by|from|where|with|for|if|when(?:ever)?|provided|such|to|particular|directly"
)
_VERBS = (
    r"let|set|fix|tak(?:e|ing)|is|ha(?:ve|s|ving)|us(?:e[sd]?|ing)|gets?|(?:know|not[ei]|recall|observ|see|show|follow"
    r"|impl[yi]|assum|suppos|hold|obtain|find|conclud|deduc|giv|yield|mean|ensur|guarante|satisf|verif|prov|tell)\w*"
)
_NOUNS = r"bounds?|(?:in)?equalit\w+|identity|inclusion|fact|assumption|hypothesis|condition|choice|case|regret|clear"
_ASSERTS = re.compile(
    rf"(?:^|[,:;(]|\b(?:{_CONNECTIVES}|{_VERBS}|{_NOUNS})(?:(?: \S+){{0,2}} that)?) ?$", re.IGNORECASE
)
"""The words that lead to a formula which running text asserts."""
_HEDGES = re.compile(
    r"\b(?:no|neither|without(?! loss)|could|may(?! assume)|most|half|there (?:is|are)|according|terms|cannot"
    r"|(?:un)?likely|possible)\b[^$]*$",
    re.IGNORECASE,
)
_IS_DISCUSSED = re.compile(r"\W*(?:(?:is|are) (?!true|valid|satisfied)|in at (?:most|least)|for (?:all but|\w+ arms))")
_SCOPE = re.compile(
    r"(?:^|, )(?:On|During|After|Before|Once|While|Near|From (?:some|round|time)|Eventually|Initially|As \$[^$]*\\to)\b"
    r"(?! the (?:one|other) hand| \w+ing\b| some (?:algebra|calc|simpl))"
    r"|\b[Ff]or an? (?!fixed|given)[a-z]+ [a-z]+ \$\w\$|\$\w\$ (?:except|(?:larger|greater|smaller|less|other) than)"
    rf"|{EVERY} (?:active|good|bad|suboptimal) \$\w\$"
    rf"|(?:^|, )(?:An?y?|Every|Each|All) {KIND}{MEMBER}\b"
    rf"|\b(?:[Ff]or|[Ii]n|[Aa]t) (?:(?:all|any|every|each|the|an?) )*(?:{KIND}{MEMBER}\b(?! \$)|{MEMBER} {WHICH})"
    r"|\b(?:[Ii]n|after|before|during) the (?:[a-z]+ )?(?:phase|stage|epoch|switch)\b"
)
"""The formula is about some rounds or arms."""
_SOME = [
    rf"\b[Ff]or (?:some|(?:in)?finitely many|most|at (?:least|most) one) (?:[a-z]+ )?{LETTER}",
    rf"\bthe (?:optimal|best|worst|first|last|final|chosen|selected) {MEMBER} {LETTER}",
]
_SELECTS = re.compile(rf"\b(?:the|of)(?: first| last)? {MEMBER} (?:\$\w\$ )?(?:(?:in|at|for) which|where|when|that) $")
_OF_ONE = re.compile(r"\W*(?:holds )?for (?:some|at least one|one|an?) [a-z ]+[.,]")
_LIMITS_A_LAW = re.compile(r"[<=>\\][^$]*\$,? (?:valid |which holds |holds )?for (?:all |any |every )?$")
"""As in "$e^x \\le 1 + x + x^2$ for $x \\le 1$", which says nothing of the paper's own x."""
_GOES_ON = (
    r"(?:and|or|but|so|thus|hence|then|also|since|because|as|by|if|we|it|there|one|an?|the|this|these|are|be|can|must"
    rf"|simultaneously|almost|with (?:\w+ )?probability|in(?= \$(?:\[|\\{{))"
    rf"|(?!satisfying|having|verifying)(?:{_VERBS}))(?!\w)"
)
"""Any other word after "for all t" says which t are meant."""
_KINDS = [
    rf"{EVERY} (?!fixed|given|two|other|possible)(?P<kind>(?:[a-z-]+ ){{1,2}})(?:arm|action|expert|round)s? {LETTER}",
    rf"{FOR} (?P<kind>{LARGE}|large|small|even|odd|unit|negative|non-?zero) (?:[a-z]+ )?{LETTER}",
    rf"{FOR} {LETTER} (?P<kind>{LARGE}|even\b|odd\b)",
    rf"(?:{FOR}|\bthose) (?:[a-z]+ )?{LETTER}(?: and \$[^$]*\$)? (?!{_GOES_ON})"
    rf"(?P<kind>[a-z]{CLAUSE}?)(?=(?<!which)(?<!where) (?:we|it|then|there)\b|[.,;:]|\W*$)",
]


def narrowed(said: Said) -> list[Said]:
    """What is said of every suboptimal arm k is said of this k, and of another only if that is suboptimal too."""
    if _NOT_ASSERTED.search(said.before) or _TAKEN_BACK.match(said.after):
        return []
    if wording.dismisses(said.before, said.after) or (_BY_CHANCE.match(said.after) and said.fact.kind == "definition"):
        return []
    if _ON_AVERAGE.match(said.after) and not any(map(is_measured, parts(said.fact.term))):
        return []
    if proviso := _PROVISO.match(said.after):
        said = supposing(said, f"it is used only as stated: {proviso[1].strip(' )')}")
    if wording.singles_out(said.before) or _SELECTS.search(said.before) or _OF_ONE.match(said.after):
        said = particular(said)
    if _is_law(said) or _LIMITS_A_LAW.search(said.before):
        said = said if said.subjects <= SIZES or not said.names else borrowed(said)
    said = particular(said, {x["letter"] for x in _found(_SOME, said)}, always=True)
    if _varies_unseen(said):
        said = replace(said, fact=replace_fields(said.fact, generic=(), kind="equation"))
    if _is_in_doubt(said) or (said.premises and _CUSTOMARY.search(wording.last_clause(said.before))):
        return [supposing(said, f"{said.premises[0].text} holds here")]
    for kind in _found(_KINDS, said) if said.fact.kind != "definition" else ():
        letter, words, generic = kind["letter"], kind["kind"].strip(), said.fact.generic
        is_adjective = kind.start("kind") < kind.start("letter") or re.match(rf"{LARGE}|even|odd", words)
        meant = f"where {letter} is {words}" if is_adjective else f"for {letter} {words}"
        narrow = supposing(said, f"it is used only {meant}")
        if letter in generic:
            return [particular(said, {letter}, always=True), narrow]
        is_asymptotic = re.match(LARGE, words) and said.fact.kind != "range"
        if is_asymptotic or f"{letter}_any" in generic:
            return [narrow]
    if said.fact.kind != "definition" or not introduces(said):
        own = particular(said, None, always=True)
        is_scoped = (_SCOPE.search(said.before) and not said.before.endswith(".")) or _SCOPE.search(said.after)
        if own is not said and is_scoped and said.premises:
            return [own, supposing(said, f"{said.premises[0].text} holds at these indices too")]
    return [said]


def _varies_unseen(said: Said) -> bool:
    """As s[k] = 2^h does, "where h is the height of the task": h changes with k."""
    shown = variables_of(children(said.fact.term)[-1])
    is_constant = said.fact.kind == "definition" and {*said.fact.generic}.isdisjoint(shown)
    explained = re.findall(r"\$(\w)\$ (?:is|denotes) the [a-z]+ of the", said.after)
    return bool(is_constant and said.fact.generic and {*explained} & {*shown} - SIZES)


def _is_law(said: Said) -> bool:
    """One such as 1 - x <= e^(-x) in running text is for the prover to confirm. A wrong one would narrow down x."""
    term = said.fact.term
    is_inline = said.links and not any(x.link for x in said.premises)
    if not is_inline or not re.search(r"\b(?:us\w+|inequality)\b", said.before):
        return False
    left, right = ({x for x, _ in unknowns(side)} for side in children(term))
    return bool(left & right) and all(isinstance(x, Variable) for x in left | right)


def _is_in_doubt(said: Said) -> bool:
    """Running text also mentions what it does not assert. It seldom so mentions a definition, a sign or a set."""
    if not said.links or any(x.link for x in said.premises) or said.links[0].sign in (":=", r"\in"):
        return False
    is_plain = ZERO in children(said.fact.term) or all(is_parameter(x) for x, _ in unknowns(said.fact.term))
    if is_plain or said.fact.kind in ("definition", "equation"):
        return False
    before = wording.words(said.before)
    return not _ASSERTS.search(before) or bool(_HEDGES.search(before) or _IS_DISCUSSED.match(said.after))


def under_own_setting(said: Said, current: Collection[str]) -> Said:
    """What is said "for linear losses" is known only for those. `current` has the settings of the link's own words."""
    names_it = said.fact.is_about_one and not said.after.startswith(".")
    found = settings("" if said.before.endswith(".") else said.before, said.after, names_it)
    return said if _holds_anywhere(said) else reduce(_as_stated, (x for x in found if x.lower() not in current), said)


def under_earlier_settings(passage: Sequence[Said], sentences: Iterable[Sentence]) -> Sequence[Said]:
    """What was said after "Consider linear losses" is in doubt once the text turns to another setting."""
    turns = [(x.index, words) for x in sentences if (words := turn_to_setting(x.text))]
    for (start, words), (end, _) in pairwise(turns):
        is_tied = [start <= x.block < end and words != turns[-1][1] and not _holds_anywhere(x) for x in passage]
        passage = [_as_stated(x, words) if tied else x for x, tied in zip(passage, is_tied, strict=True)]
    return passage


def _as_stated(said: Said, words: str) -> Said:
    return supposing(said, f"it is used only as stated: {words[0].lower()}{words[1:]}")


def _holds_anywhere(said: Said) -> bool:
    """A name does, unless it is a parameter's. A fact that is in doubt already needs no second condition."""
    is_name = said.fact.kind == "definition" and introduces(said) and not is_parameter(children(said.fact.term)[0])
    return is_name or bool(said.fact.unmet)


def _found(patterns: list[str], said: Said) -> Iterator[re.Match[str]]:
    return (x for pattern in patterns for words in (said.before, said.after) for x in re.finditer(pattern, words))
