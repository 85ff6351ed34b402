"""Which names of a statement are integers, and which are random."""

from collections.abc import Collection, Mapping, Sequence

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.maths.terms import Apply, Binder, Definition, Entry, Expression, Variable
from verify.maths.walking import children, head_of, parts, variables_of
from verify.support.terms import all_names, closure
from verify.syntax import notation
from verify.syntax.arithmetic import affine
from verify.syntax.links import MOMENTS, is_declaration
from verify.syntax.plausibility import outside_moments
from verify.syntax.reader import Reader


def free_and_whole_names(statement: Sequence[Expression | Definition]) -> tuple[list[str], set[str]]:
    """The names in a statement, and those of them that must be integers."""
    terms = [x for x in statement if not isinstance(x, Definition)]
    definitions = [x for x in statement if isinstance(x, Definition)]
    names: list[str] = []
    for term in terms:
        names += (
            variables_of(term)
            if not is_declaration(term)
            else [head_of(children(term)[0])[0], *variables_of(children(term)[1])]
        )
    for each in definitions:
        name, indices, arguments = head_of(each.head)
        names += [name, *(x for x in variables_of(each.body) if Variable(x) not in (*indices, *arguments))]
    whole = set()
    for node in parts(*(x for x in terms if not is_declaration(x)), *(x.body for x in definitions)):
        names += [node.name] if isinstance(node, Entry) else []
        if isinstance(node, Binder):
            whole |= {part.name for end in node.ends for part in affine(end) if isinstance(part, Entry)}
        if isinstance(node, Entry) or (isinstance(node, Apply) and node.operator in ("factorial", "binom", "identity")):
            whole |= {
                head_of(part)[0]
                for index in children(node)
                for part, factor in affine(index).items()
                if factor.denominator == 1 and isinstance(part, Variable | Entry)
            }
    return list(dict.fromkeys(names)), whole


def declared_names(reader: Reader, declared: Collection[str], names: Sequence[str], kind: str) -> set[str]:
    """A family may be named with an index, and X also names X_1 and X_2. An index that is bound needs no mention."""
    found = set()
    for name in declared:
        stem = name.rpartition("_")[0]
        if name in names:
            found |= {name}
        elif stem in names and stem in reader.vocabulary.families:
            found |= {stem}
        elif labelled := {x for x in names if x.rpartition("_")[0] == name}:
            found |= labelled
        elif name not in reader.vocabulary.indices or kind == "random":
            listed = f"the variables are {', '.join(names)}" if names else "there are no variables"
            raise BadInput(f"{name} is declared {kind} but does not occur: {listed:.300}")
    return found


def check_whole(reader: Reader, name: str) -> None:
    stem = name.split("_")[0]
    if name not in reader.notes.whole and stem in {*"fgpqxyzXYZ", *notation.WORDS} - {"tau", "ell", "nu"}:
        raise BadInput(
            f"{name} stands where an integer must: declare it one with --int, or if it is a label, rename it"
        )


def check_random(terms: Sequence[Expression], random: Collection[str], defined: Mapping[str, Definition]) -> None:
    """An expectation of names that are not random would be those names themselves."""
    uses = closure({name: {*all_names(each.body)} for name, each in defined.items()})
    varying = {*random, *(name for name, used in uses.items() if not used.isdisjoint(random))}
    for node in parts(*terms):
        if isinstance(node, Apply) and node.operator in MOMENTS:
            for operand in node.arguments:
                if (names := all_names(operand)) and not varying & {*names}:
                    name = next((x for x in names if x[0].isupper()), names[0])
                    raise BadInput(
                        f"in {to_text(node):.80}: nothing is random: name the random variables, as in --random {name}"
                    )


def check_forgotten_random(goals: Sequence[Expression], random: Collection[str], defined: Collection[str]) -> None:
    """X, Y or Z, if the claim only has it inside expectations."""
    for name in {x for goal in goals for x in all_names(goal)} - {x for goal in goals for x in outside_moments(goal)}:
        if name.split("_")[0] in ("X", "Y", "Z") and name not in (*random, *defined):
            raise BadInput(f"{name} is not random: add --random {name}, or if it is a constant, use a small letter")
