"""What the words around a formula make of it: a definition, a supposition, an aim, or nothing to rely on."""

import re


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b", re.IGNORECASE)


LETTER = r"\$\\?(?P<letter>[A-Za-z]+)\b[^$]*\$"
EVERY, FOR = r"\b(?:any|every|each|all)", r"\b(?:[Ff]or|any|every|each|all)"
MEMBER = r"(?:arm|action|expert|round|time)s?"
KIND = r"(?!(?:all|any|every|each|the|an?|fixed|given|arbitrary|possible|single|one|two) )[a-z-]+ "
WHICH = r"(?:with(?! (?:\w+ )?probability)|where|when|whose|that|which|such|satisfying|(?:in|at|for) which)\b"
LARGE = r"sufficiently (?:large|big|small)|(?:large|big|small) enough"
CLAUSE = r"(?:[^$.,;]|\$[^$]*\$)*"

_AIM = _any(
    r"suffic\w+",
    r"enough to",
    r"(?:want|need|remains?|aim|going|have|like|wish|left|order|is) (?:only )?"
    r"to (?:show|prove|establish|verify|check|ensure)",
    r"(?:will|shall|must|also|finally|now|first|next|then|we|us|to) (?:show|prove|establish|verify|check)",
    r"we (?:\w+ )?claim|by (?:showing|proving)",
    r"desired \w+ (?:is|reads)|claim (?:can be|reads|becomes)|plan is|done (?:once|if)",
    r"goal|claimed|conjectur\w+|equivalent(?:ly)?",
    r"amounts to|boils down|reduces to|iff|only if|we (?:want|need|require)",
)
"""What follows is yet to be shown."""
_ASSERTING = _any(r"note|observe|let|define|set|we have|use|recall|write|get|obtain|start|bound")
_EVENTS = r"(?:following|below|these) (?:\w+ )?(?:events?|conditions)"
LISTS_EVENTS = _any(_EVENTS)
UNRELIABLE = _any(
    _EVENTS,
    r"cannot|not|never|unless|false(?! (?:alarm|positive|negative|discover))|violat\w+|contradict\w*|impossible",
    r"fails?|would|may lead|might|either|or|at least one|one of",
    r"for (?:example|instance)|e\.g|experiments?|figure|instead|in practice|some|exists?",
    r"(?<=^\\)cite|alternatively",
    r"(?:earlier|previous|prior|existing) (?:work|analys)\w*|^(?:in expectation|on average)",
)
_IN_A_SETTING = r"^(?:in the \w+ (?:setting|regime|scenario)|for algorithm|under(?= \$[, ]))"
SUPPOSING = _any(
    _IN_A_SETTING,
    r"^(?:\w+,? )?(?:if|when(?:ever)?|provided|as soon as|as long as)",
    r"case(?! of)|suppose|assum(?:e|ing)|(?:on|under) (?:the|this|that) (?:\w+ )?event",
)
PROVISO = re.compile(r"\b(?:if|when(?:ever)?|provided(?: that)?|as (?:soon|long) as) \$")
OTHER_CASE = _any(
    _IN_A_SETTING,
    r"otherwise|else|conversely|case(?! of)|^(?:\w+,? )?(?:if|when)|on the (?:other hand|complement\w*)",
    r"now (?:suppose|assume)|(?:suppose|assume) now",
    r"^(?:\w+,? )?(?:on|under)(?= \$,)|(?:bad|other|complementary|failure) event",
    r"contrary|opposite|remains to (?:treat|consider|handle)|suppose (?:not|this fails)|now drop",
)
IN_A_CASE = _any(r"in (?:this|that) case|case (?:when|where|that|in which)")
_LIFTED = r"(?:remov|drop|lift|relax|without)\w* (?:this|that|the) (?:\w+ )?(?:restriction|assumption|hypothesis)"
CASES_END = _any(r"(?:both|all|either|any|each|two|three) cases?|in general|contradict\w*|by induction", _LIFTED)
_ON_EVENT = r"(?:\w+,? )?(?:on|under) (?:the|this|that) (?:\w+ )?event(?: \$)?,"
CHANCE = _any(rf"probability|^(?!{_ON_EVENT}).*\bevent|w\.p|w\.h\.p")
"""A formula after these words may be an event, and no claim. What holds on an event is one."""
LIKELY = _any(r"with (?:\w+ )?probability(?! one)|w\.p|w\.?h\.?p|(?:on|under) (?:the|this|that) (?:\w+ )?event")
DEFINING = _any(
    r"defin(?:e|es|ed|ing)|let|set(?:ting)?|denot\w+|(?<!can )(?<!may )write|introduc\w+",
    r"we take|^take|^call|abbreviat\w+|choos\w+|pick\w*|put|where|given by|consider (?:an?|the)",
)
ASSUMING = _any(
    r"assum\w+|suppose|such that|if|whenever|provided|as soon as|as long as|conditions?|satisf\w+|requir\w+"
)
DERIVING = _any(
    r"then|thus|hence|therefore|so|have|get|gives?|obtain|yields?|follows|implies|becomes|find|note|observe|see|by|since|as"
)
CONCLUDING = _any(
    r"then|we have|it holds|holds|satisf(?:y|ies)|guarantees?|achieves?|ensures?|enjoys|is (?:bounded|at most)"
)
JUSTIFYING = _any(
    r"where|since|because|using|use[sd]?|by|as|follows|holds|due to|here|provided|for (?:all|any|every)|with|recall\w*"
)
USES = re.compile(r"\b(?:use[sd]?|using|follows from|because|since)\b(?!.*\b(?:get|obtain|so|thus|hence)\b).*[^.]$")
NAMES_A_STEP = re.compile(
    r"(?i:first|second|third|fourth|last|final|this|that|the) (?:\w+ )?(?:(?:in)?equalit|step|line)"
    r"|^Here|^Indeed|^\(\w\)|^(?:In the a|A)bove|^(?:This is because|We (?:have )?used)"
)
OF_A_REFERENCE = re.compile(
    r"(?i:assum\w+|suppose|if|when) (?:that )?(?P<refs>(?:(?:\w+ )?\(?\\ref\{[^{}]*\}\)?(?:,| and|, and)? )+)"
    r"(?:(?:is|are) (?:true|satisfied)|holds?|(?P<denied>(?:is|are) (?:false|violated)|do(?:es)? not hold|fails?))\b"
)
AS_IN = re.compile(r"\$([^$]+)\$ (?:be |is |(?:chosen|defined|set) )*as (?:\w+ )?in (?:\w+ )?\(?\\ref\{([^{}]*)\}")
TRIVIAL = _any(r"trivial|holds trivially|vacuous|nothing to (?:prove|show)|is (?:obvious|immediate)|we are done")
INDUCTION = _any(r"induct\w+|(?:assume|suppose) (?:that )?(?:the claim|it) (?:holds |is true )?for")
CHOOSES = re.compile(r"\b(?:play|pull|choose|select|draw)s?(?: [a-z]+){0,2} $")
ALTERNATIVES = _any(r"one of the following|(?:two|three|following) cases")
_OF_ANY = re.compile(r"\b(?:any|all|every|each) (?:[a-z]+ )?\$(?:[^$]+\$)? (?:with|such that|satisfying) $")
FOR_ALL = re.compile(rf"(?i)\b(?:for (?:all|any|every|each)|for)\s+(?:[a-z-]+\s+){{0,2}}$|{_OF_ANY.pattern}")
"""What follows limits a variable, and is not claimed for all its values."""
_OPENS = _any(r"let|suppose|assume|if|fix|consider|given|set|define|run", r"^(?:take|pick|choose|select|put|write|use)")
APPEAL = _any(
    r"Hoeffding|Azuma|Bernstein|Chernoff|Markov|Chebyshev|Pinsker|Freedman|Doob|Wald|Fano|union bound|independen\w+",
    r"cite|sub-?gaussian|martingale|smooth\w*|optimality|induction|large enough|sufficiently|asymptotic\w*",
)
"""To a result whose statement is not read."""


def words(text: str) -> str:
    return re.sub(r"\$[^$]*\$", "$", text)


def last_clause(text: str) -> str:
    return re.split(r"[,;]\s+(?=[a-z]+ [a-z])", words(text).rstrip(" ,:"))[-1]


def doubts(before: str) -> set[str]:
    """The words by which what follows is not plainly asserted."""
    return {x.lower() for x in UNRELIABLE.findall(re.split(r", then\b", last_clause(before))[-1])}


def names_a_witness(before: str) -> bool:
    """As "there is a constant c such that" does, unless it is one for each value of something else."""
    return bool(re.match(r"(?:(?!\b(?:all|any|every|each|if)\b).)*\b[Tt]here exists? .*\bsuch that\b", words(before)))


def brings_in(before: str, after: str) -> bool:
    """Is the formula between these words a name for anything, as in "let x be a point" and "for any u > 0"?"""
    opens = re.search(r"(?i)\b(?:let|fix|any|all|every)(?: points?| vectors?| reals?)?(?: \$,?| and)* $", words(before))
    anything = r" be (?:an? |any |two )?(?:arbitrary|points?|vectors?|reals?)\b\W*(?:and|$)"
    plain = rf"(?: and \$)?(?:[.,]| then| we| it|$| and\b(?! \$ be)|{anything})"
    return bool(opens and re.match(plain, words(after)))


def dismisses(before: str, after: str) -> bool:
    """Is the formula between these words a case that is set aside, as in "the claim is trivial for $T < K$"?"""
    is_case = re.search(r"(?i)\b(?:for|when(?:ever)?|if|case(?: where)?) $", before)
    return bool(is_case and TRIVIAL.search(f"{last_clause(before)} {words(after)}"))


def is_apposition(before: str, after: str) -> bool:
    """As in "the price $p = 1/2$ loses little", which names p and concludes nothing of it."""
    return bool(
        re.search(r"\b[Tt]he (?:[a-z-]+ ){1,2}$", before) and re.match(r" (?!holds|is true)(?:[a-z]+s|is)\b", after)
    )


def singles_out(before: str) -> bool:
    """As "an arm $k$ with" does, after which a formula is about that arm alone."""
    named = r"\$\w\$ (?:having|with|such that|satisf\w+|verif\w+|for which|whose \w+)"
    return bool(
        re.search(rf"(?:{named}|\b(?:arm|action|round|expert|those)s? (?:satisfying|with|such that))\W*$", before)
    )


def announces(text: str) -> bool:
    """Do these words lead to something that is yet to be shown?"""
    aims = list(_AIM.finditer(plain := words(text)))
    return bool(aims) and not _ASSERTING.search(plain, aims[-1].end())


def defines(clause: str) -> bool:
    """Do these words, just before an equation, make it a definition?"""
    cues = list(DEFINING.finditer(clause))
    rest = re.sub(r"\b(?:as|by)\W*$", "and", clause[cues[-1].end() :] if cues else "")
    return bool(cues) and not DERIVING.search(rest) and not re.search(r"\$\W*$", rest)


def supposes(before: str, is_plain: bool, is_displayed: bool) -> bool:
    """Do these words of a theorem lead to a hypothesis? A plain formula gives one quantity a value or a range."""
    before, clause = words(before), last_clause(before)
    opens = _OPENS.search(before)
    is_open = not re.search(r"(?i)\b(?:then|we have|it holds)\b", before)
    after_comma = before.rstrip().endswith("$,")
    if is_displayed:
        cue = ASSUMING.search(clause) or DEFINING.search(clause)
        return bool((opens and is_open and cue and not after_comma) or re.fullmatch(r"\W*where\W*", before))
    if opens and is_open:
        return is_plain or not after_comma
    if _OF_ANY.search(before):
        return True
    names = re.search(r"(?i)\b(?:where|with|for|when(?:ever)?|provided|choos\w+|choice|setting|taking)\b[^$]*$", before)
    lists = re.match(r"(?i)where\b", before) or (
        is_open and not after_comma and re.match(r"(?i)(?:for|with)\b", before)
    )
    return is_plain and bool((names and not CONCLUDING.search(names[0])) or lists)
