"""What is known at a place in a deduction, and the scalar problems that it poses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from verify.checker.deductions.keys import key
from verify.checker.ruling import insist
from verify.claims.errors import Rejected
from verify.maths.definedness import integer_names, integrality, scalar_definedness
from verify.maths.grammar import NAME, parse_term
from verify.maths.operators import is_scalar_operation
from verify.maths.printing import to_text
from verify.maths.terms import ZERO, Apply, Binder, Entry, Expression, Problem, Relation, Sequent, Symbol, Variable
from verify.maths.walking import (
    always_integer,
    check_size,
    children,
    conjuncts,
    fresh_name,
    map_children,
    parts,
    range_at,
    substitute,
    variables_of,
)

FALSE = Relation(ZERO, ">", ZERO)


class Goal(NamedTuple):
    scope: "Scope"
    claim: Expression


@dataclass(frozen=True, eq=False)
class Scope:
    """Each fact is true, and its scalar operations are defined."""

    symbols: Mapping[str, Symbol]
    facts: Mapping[str, Expression]
    theorems: Mapping[str, Sequent]
    """The lemmas that have been proved."""

    def knowing(self, *facts: Expression) -> "Scope":
        return replace(self, facts={**self.facts, **{key(x): x for fact in facts for x in conjuncts(fact)}})

    def assuming(self, *facts: Expression) -> tuple["Scope", list[Goal]]:
        """With the goals that each is defined, given the earlier ones."""
        scope, goals = self, []
        for fact in facts:
            goals += scope.defining(fact)
            scope = scope.knowing(fact)
        return scope, goals

    def naming(self, name: str, integer: bool) -> "Scope":
        insist(NAME.fullmatch(name) and name not in self.symbols, f"{name!r:.60} cannot name a new variable")
        return replace(self, symbols={**self.symbols, name: Symbol("integer" if integer else "real")})

    def inside(self, binder: Binder, name: str) -> tuple["Scope", list[Goal]]:
        """With a new variable anywhere in the binder's range."""
        return self.naming(name, integer=bool(binder.ends)).assuming(*range_at(binder, Variable(name)))

    def goals(self, *claims: Expression) -> list[Goal]:
        return [Goal(self, each) for claim in claims for each in conjuncts(claim)]

    def defining(self, *terms: Expression) -> list[Goal]:
        return self.goals(*(each for term in terms for each in scalar_definedness(term)))

    def whole(self, *terms: Expression) -> list[Goal]:
        integers = integer_names(self.symbols)
        return self.goals(*(integrality(term) for term in terms if not always_integer(term, integers)))

    def read(self, text: str, kind: str = "n", parameters: Sequence[str] = ()) -> Expression:
        term = parse_term(text, kind)
        used = {(name, 0) for name in variables_of(term) if name not in parameters}
        for name, indices in used | {(x.name, len(x.indices)) for x in parts(term) if isinstance(x, Entry)}:
            insist(name in self.symbols and self.symbols[name].indices == indices, f"{name:.40} is not known here")
        # Convergence and definedness are no properties of a value, so they must not pass between equal terms.
        for part in parts(term):
            match part:
                case Apply("finite", (tested,)):
                    insist(isinstance(tested, Binder), "only a sum or an expectation can be called finite")
                case Binder(where=tests) if not all(isinstance(test, Relation) for test in tests):
                    raise Rejected("each condition on an index must be one relation")
        return term

    def fact(self, proposition: Expression) -> Expression:
        insist(key(proposition) in self.facts, f"it is not known that {to_text(proposition):.200}")
        return self.facts[key(proposition)]

    def scalar_problem(self, using: Sequence[Expression], goal: Expression) -> tuple[Problem, dict[str, Expression]]:
        """With a new variable, which is returned, for each sum, entry and the like.

        A fact that equates such a variable, on its left, to a term without it is used to eliminate the variable.
        A goal that is no relation and no `defined` follows only from a contradiction.
        """
        names: dict[str, Variable] = {}
        atoms: dict[str, Expression] = {}

        def abstract(term: Expression) -> Expression:
            if is_scalar_operation(term) or not children(term):
                return map_children(abstract, term)
            if key(term) not in names:
                names[key(term)] = Variable(fresh_name("u", {*self.symbols, *atoms}))
                atoms[names[key(term)].name] = term
            return names[key(term)]

        defined = goal.arguments if isinstance(goal, Apply) and goal.operator == "defined" else ()
        aim = Relation(ZERO, ">=", ZERO) if defined else goal if isinstance(goal, Relation) else FALSE
        facts = list(map(self.fact, using))
        insist(all(isinstance(fact, Relation) for fact in facts), "only relations can be used in a scalar step")
        terms = list(map(abstract, (*facts, aim, *defined)))
        for position in range(len(facts)):
            match terms[position]:
                case Relation(Variable(name), "==", value) if name not in variables_of(value):
                    terms = [substitute(term, {name: value}) for term in terms]
                    check_size(*terms)
        *conditions, aimed = (x for x in terms if isinstance(x, Relation))
        variables, integers = variables_of(*terms), integer_names(self.symbols)
        whole = frozenset(x for x in variables if always_integer(atoms.get(x, Variable(x)), integers))
        kept = tuple(x for x in conditions if x.left != x.right or x.sign != "==")
        return Problem((aimed,), kept, tuple(("", x) for x in terms[len(facts) + 1 :]), variables, whole), atoms
