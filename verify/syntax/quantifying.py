"""Which subscripts stand for every index."""

from collections.abc import Sequence

from verify.claims.errors import BadInput
from verify.maths.printing import to_text
from verify.maths.terms import ONE, Apply, Binder, Definition, Entry, Expression, Relation, Variable
from verify.maths.walking import children, head_of, parts, variables_of
from verify.support.terms import flipped, throughout
from verify.syntax import notation
from verify.syntax.arithmetic import shifted
from verify.syntax.entries import Order, dimension_at, mentions, offsets, subscript_names
from verify.syntax.free_indices import Ranges, over
from verify.syntax.items import error_at
from verify.syntax.links import Link, is_declaration
from verify.syntax.lower_bounds import lower_bounds
from verify.syntax.ranges import INFINITY, UNWRITTEN, Span
from verify.syntax.reader import Reader

MAX_INDEXED = 60


def _is_letter(name: str) -> bool:
    return (len(name) == 1 and name.islower()) or name in ("tau", "ell")


def _closes_a_cycle(link: Link) -> bool:
    """As a_{n+1} = a_1 does, which is about one entry."""
    match link.term:
        case Relation(Entry(one, (first,)), "==", Entry(other, (second,))) if one == other and not link.general:
            return not variables_of(first) or not variables_of(second)
    return False


def _is_recursion(term: Expression, index: str) -> bool:
    return any(len(found) > 1 for found in offsets(term, index).values())


def _is_formula(link: Link, index: str) -> bool:
    return link.defines and all(index in variables_of(side) for side in children(link.term))


class Quantifier:
    """Writes out the range of every free index in a statement and its steps."""

    def __init__(self, reader: Reader, claim: list[Link], given: list[Link], defined: dict[int, Definition]) -> None:
        self.reader, self.claim, self.given, self.defined = reader, claim, given, defined
        conditions = [link.term for place, link in enumerate(given) if place not in defined]
        self.bodies = [x.body for x in defined.values()]
        shapes = {}
        for node in parts(*conditions):
            match node:
                case Apply("in", (Variable(name) | Entry(name) as head, Apply("reals" | "simplex", sizes))):
                    shapes[name] = len(head_of(head)[1]), sizes
        self.sizes = set(variables_of(*(size for _, shape in shapes.values() for size in shape)))
        plain = [x.body for x in defined.values() if isinstance(x.head, Variable)]
        integers = {*reader.vocabulary.integers, *reader.notes.whole}
        self.ranges = Ranges([*(x.term for x in claim), *plain], conditions, shapes, integers)
        self.own = set(variables_of(*self.ranges.claim)) | {to_text(x.head) for x in defined.values()}
        """The claim's own variables."""
        self.summed = {x.index for x in parts(*self.ranges.claim) if isinstance(x, Binder)}
        self.summed |= {"t"} if "T" in self.own else set()
        self.restricted = {
            name for x in conditions if not any(mentions(x)) and not is_declaration(x) for name in variables_of(x)
        } | {to_text(x.head) for x in defined.values()}
        self.ranges.running = {x for link in given for x in self._candidates(link)} - self.own - self.restricted
        self.dropped: set[int] = set()
        """The places of the conditions that only give an index its range."""
        if sum(bool(self._candidates(link)) for link in given) > MAX_INDEXED:
            raise BadInput(f"there are more conditions with a free index than the limit of {MAX_INDEXED}")

    def _candidates(self, link: Link) -> list[str]:
        """Its variables that may stand for every index: the usual letters, and any that means nothing else."""
        usual, taken = {*self.reader.vocabulary.indices, *notation.INDEX_LETTERS, "h"}, {*self.own, *self.restricted}
        names = [x for x in subscript_names(link.term) if x not in self.own or not _closes_a_cycle(link)]
        if any(mentions(link.term)):  # as the t of a bound on each partial sum
            names += [x for x in variables_of(link.term) if x in self.summed - self.own and x not in names]
        return [
            x
            for x in names
            if x in link.general or (_is_letter(x) and x not in self.sizes and (x in usual or x not in taken))
        ]

    def statement(self) -> tuple[list[Expression], list[Expression | Definition]]:
        claim, added = self._claim()
        self.ranges.claim = [*claim, *self.ranges.claim[len(self.claim) :]]
        self.own = set(variables_of(*self.ranges.claim)) | {to_text(x.head) for x in self.defined.values()}
        context = self._with_definitions(self.ranges.claim)
        firsts = {n: self._condition(x, context) for n, x in enumerate(self.given) if n not in self.defined}
        given: list[Expression | Definition] = []
        for place, link in enumerate(self.given):
            if place in self.defined:
                given.append(Definition(self.defined[place].head, self.ranges.completed(self.defined[place].body)))
            elif not self._candidates(link) or is_declaration(link.term):
                given += firsts[place] if place not in self.dropped else []
            else:
                others = [x for n, terms in firsts.items() if n != place for x in terms if not is_declaration(x)]
                recursive = any(_is_recursion(link.term, x) for x in self._candidates(link))
                others = [x for x in others if not (recursive or link.defines) or not isinstance(x, Binder)]
                given += self._condition(link, [*context, *self._with_definitions(others)], echo=True)
        given += added
        self.reader.notes.whole |= self.ranges.whole
        return claim, [*given, *lower_bounds(self.reader, claim, given, self.sizes)]

    def _with_definitions(self, terms: Sequence[Expression]) -> list[Expression]:
        """And the bodies of the families' definitions, over the entries that these terms mention."""
        found = list(terms)
        families = [x for x in self.defined.values() if isinstance(x.head, Entry) and any(mentions(x.body))]
        for definition in [*families, *families[::-1]][:40]:
            name, indices, _ = head_of(definition.head)
            body = definition.body
            for position, index in enumerate(indices):
                spans = self.ranges.reached(found, (name, position)) or [(UNWRITTEN, UNWRITTEN)]
                low = self.ranges.order.least([low for low, _ in spans])
                body = Span(to_text(index), low, self.ranges.order.greatest([x for _, x in spans])[0]).over("sum", body)
            found.append(body)
        return found

    def _claim(self) -> tuple[list[Expression], list[Expression]]:
        """A free index of the claim runs over its usual range. With none, it is any integer from 1 on."""
        terms = [self.ranges.completed(link.term) for link in self.claim]
        whole = Apply("and", tuple(terms))
        ends = set(variables_of(*(end for x in parts(whole) if isinstance(x, Binder) for end in x.ends)))
        added: list[Expression] = []
        horizon = "T" in self.ranges.variables
        free = [x for x in subscript_names(whole) if x not in ends] + ["t"] * ("t" in ends & self.own and horizon)
        filters = variables_of(*(x for node in parts(whole) if isinstance(node, Binder) for x in node.where))
        everything = Apply("and", (whole, *(link.term for link in self.given)))
        free += [x for x in filters if x in self.reader.notes.whole and x in self.own and x not in ends]
        free += [x for x in subscript_names(everything) if "_" in x]  # such as the best arm, i_star
        free = [x for x in dict.fromkeys(free) if x not in self.restricted | self.sizes and _is_letter(x.split("_")[0])]
        running = self.ranges.running
        self.ranges.running = running | {*free}
        for index in free:
            gaps = offsets(whole if _is_letter(index) else everything, index)
            spans = sorted(self.ranges.usual(index, gaps), key=lambda span: span[0] != ONE)
            if spans and _is_letter(index):
                (low, high), *_ = self.ranges.covering(whole, index, []) if self.ranges.shapes else spans
                terms = [over(x, index, (low, high), ()) if index in variables_of(x) else x for x in terms]
                running.add(index)
            else:
                low, high = spans[0] if spans else (ONE, INFINITY)
                added += [Relation(Variable(index), ">=", low)]
                added += [Relation(Variable(index), "<=", high)] if high != INFINITY else []
            self.reader.notes.use(f"In the claim, {index} is any integer in {_span_text(low, high)}.")
        self.ranges.running = running
        self.ranges.order.known += Order(added).known
        return terms, [*added, *self._chosen_indices(terms)]

    def _chosen_indices(self, claim: Sequence[Expression]) -> list[Expression]:
        """An index such as the A_t of mu_{A_t}, of which nothing is said, lies where the sums over that index run.

        A range with such an end, as 1..N_k, does not run backwards.
        """
        spoken = {x.entry.name for link in self.given for x in mentions(link.term)}
        sums = [*map(self.ranges.completed, self.bodies), *claim, *self.ranges.conditions]
        added: list[Expression] = []
        ranges = [x.ends for x in parts(*claim) if isinstance(x, Binder) and len(x.ends) == 2]
        for entry, binders in (x for term in claim for x in mentions(term)):
            for low, high in (ends for ends in ranges if entry in parts(*ends) and entry.name not in spoken):
                added.append(throughout(Relation(high, ">=", shifted(low, -1)), binders))
                self.reader.notes.use(f"Since nothing is said of it, {to_text(added[-1])}.")
            for position, index in enumerate(entry.indices):
                size = dimension_at((entry.name, position), self.ranges.shapes)
                spans = [(ONE, size)] if size else self.ranges.reached(sums, (entry.name, position), in_sums=True)
                if isinstance(index, Entry) and index.name not in spoken and len(spans) == 1:
                    self.reader.notes.use(f"{to_text(index)} lies in {_span_text(*spans[0])}.")
                    ends = [Relation(index, ">=", spans[0][0]), Relation(index, "<=", spans[0][1])]
                    added += [throughout(x, binders) for x in ends if x.right != INFINITY]
        return list(dict.fromkeys(added))

    def _condition(self, link: Link, context: Sequence[Expression], echo: bool = False) -> list[Expression]:
        term = _entry_first(link.term)
        if is_declaration(term):
            return [term]
        term, indices, lone_step = self.ranges.completed(term), [], False
        for index in self._candidates(link):
            recursive = _is_recursion(term, index)
            if index in link.general or (index not in self.own and index not in self.restricted):
                indices.append(index)
                lone_step |= not (recursive or link.defines or index in link.general) and self._is_one_step(link, index)
            elif index not in self.own:
                term = self._with_separate_range(link, term, index, recursive)
            elif recursive or _is_formula(link, index) or self._speaks_of_all(link, index):
                indices.append(index)
                lone_step = not recursive and not link.defines and self._is_one_step(link, index)
        if not indices:
            return [term]
        terms = self.ranges.quantified(term, indices, context, lone_step)
        scattered = self.ranges.scattered(term, indices, context)
        slots = [slot for index in indices for slot in offsets(term, index)]
        if scattered and not all(self.ranges.reached(context, slot) for slot in slots):
            return scattered  # only entries such as mu_{A_t} are mentioned
        for each in terms if echo else ():
            self._echo(each, len(indices))
        return [*terms, *scattered]

    def _echo(self, term: Expression, count: int) -> None:
        for _ in range(count):
            assert isinstance(term, Binder)
            self.reader.notes.use(f"A condition with a free index holds for {term.index} in {_span_text(*term.ends)}.")
            term = term.body

    def _with_separate_range(self, link: Link, term: Expression, index: str, recursive: bool) -> Expression:
        """As when `1 <= t <= T` is a condition of its own, and t is no variable of the claim."""
        span, variable = Span(index, ONE, UNWRITTEN), Variable(index)
        bound = any(isinstance(x, Binder) and x.index == index for x in parts(*self.ranges.claim))
        for place, other in enumerate(self.given):
            if index in variables_of(other.term) and not any(mentions(other.term)):
                relation = other.term if isinstance(other.term, Relation) else Relation(ONE, "==", ONE)
                relation = relation if relation.left == variable else flipped(relation)
                is_end = relation.left == variable and relation.sign in ("<=", ">=")
                if not (is_end and (bound or recursive or index == "t")):
                    raise error_at(
                        link.item,
                        f"{index} is ambiguous: if this holds for every {index}, put its range here, as in 'for 1 "
                        f"<= {index} <= T'; if for one, call it {index}^*",
                    )
                setattr(span, "high" if relation.sign == "<=" else "low", relation.right)
                self.dropped.add(place)
        self.reader.notes.use(f"The conditions on {index} alone give its range in the others.")
        return self.ranges.completed(span.over("all", term))

    def _speaks_of_all(self, link: Link, index: str) -> bool:
        """The index is also a variable of the claim, so the condition may be about that one entry."""
        free = {*self._candidates(link)} - self.own
        subscripts = [{*variables_of(each)} for x in mentions(link.term) for each in x.entry.indices]
        if any(index in names and names & free for names in subscripts):
            return True  # as the n of a_{m+n} <= a_m + a_n does
        for slot in offsets(link.term, index):
            if any(
                x != index and x not in self.own and slot in offsets(other.term, x)
                for other in self.given
                for x in self._candidates(other)
                if not is_declaration(other.term)
            ):
                return False
        if len([x for x in self._candidates(link) if x in self.own]) > 1:
            return False
        sums = [x for x in parts(*self.ranges.claim) if isinstance(x, Binder) and index in variables_of(*x.ends)]
        families = {name for name, _ in offsets(link.term, index)}
        if any(x.entry.name in families for each in sums for x in mentions(each.body)):
            # Beside a condition whose range is written, as in a_1 >= ... >= a_n >= 0, or past the end, it is one entry.
            ranged = (x for other in self.given if isinstance(other.term, Binder) for x in mentions(other.term))
            if any(x.entry.name in families for x in ranged) or [1] in offsets(link.term, index).values():
                return False
            advice = (
                f"if it holds for every index, add 'for all {index}'; if for one, write it with s, 'for s = {index}'"
            )
            raise error_at(link.item, f"{index} is also an end of the claim's sum: {advice}")
        return True

    def _is_one_step(self, link: Link, index: str) -> bool:
        """With x_t <= 1 and a recursion, a claim about x_{t+1} may be the step of an induction."""
        claimed = offsets(Apply("and", tuple(x.term for x in self.claim)), index)
        for slot, found in offsets(link.term, index).items():
            later = slot in claimed and claimed[slot][-1] > found[-1]
            for other in self.given if later else ():
                if other is not link and offsets(other.term, index).get(slot, [0])[-1] > found[-1]:
                    if getattr(other.term, "sign", "") == "==":
                        self.reader.notes.use(f"The next entry of {slot[0]} is given by its recursion alone.")
                        return True
                    advice = f"if so, add 'for all {index}'; if not, write it with s, 'for 1 <= s <= {index}'"
                    raise error_at(link.item, f"it is not plain whether this holds at {index} + 1 too: {advice}")
        return False

    def step(self, link: Link) -> list[Expression]:
        term = self.ranges.completed(link.term)
        free = {*self._candidates(link), *self.reader.vocabulary.indices} - self.own - self.restricted - self.sizes
        indices = [x for x in variables_of(term) if x in free]
        self.ranges.running |= {*indices}
        return self.ranges.quantified(term, indices, self.ranges.claim)


def _entry_first(term: Expression) -> Expression:
    """A recursion has its entry on the left."""
    match term:
        case Relation(left, "==", Entry(name)) if not isinstance(left, Entry):
            return flipped(term) if any(x.entry.name == name for x in mentions(left)) else term
    return term


def _span_text(low: Expression, high: Expression = INFINITY) -> str:
    return f"{to_text(low)}..{'inf' if high == INFINITY else to_text(high)}"
