"""Audit a small paper of your own: run this file, or `verify run audit_a_paper.py`.

The paper shows that the halving algorithm makes few mistakes if one expert is always right. One step has a slip.
"""

from dataclasses import dataclass

from hypothesis import strategies as st

import verify
from verify import at_most, claim, inequality, require

PAPER = verify.Paper("Halving makes few mistakes", "A. N. Author")


@dataclass(frozen=True)
class Game:
    advice: tuple[tuple[bool, ...], ...]
    """A row for each round. The last expert is always right."""


def games(experts: int) -> st.SearchStrategy[Game]:
    return st.lists(st.tuples(*[st.booleans()] * experts), min_size=1, max_size=8).map(lambda rows: Game(tuple(rows)))


step = inequality(
    "halving/count",
    "m <= log(K)",
    given=["K >= 1", "m >= 0", "2^m <= K"],
    integers=["K", "m"],
    title="Counting the halvings",
    source=PAPER.at("(2)"),
    expect="refuted",
    erratum="The logarithm is to base 2.",
)
repair = inequality(
    "halving/count/repaired",
    "m <= log2(K)",
    given=["K >= 1", "m >= 0", "2^m <= K"],
    integers=["K", "m"],
    title="Counting the halvings, repaired",
    source=PAPER.at("(2)"),
)


@claim(
    "halving/mistakes",
    over=st.integers(1, 8).flatmap(games),
    faults={"keeps experts who erred": {"forgiving": True}},
    title="Theorem 1",
    source=PAPER.at("Theorem 1"),
    latex=r"2^{m} \le K",
    rests_on=["halving/count"],
    headline=True,
)
def mistakes(game: Game, forgiving: bool = False) -> verify.Comparison:
    """With K experts, one of them always right, the majority of the unerring ones errs at most log2(K) times."""
    require(len({len(row) for row in game.advice}) == 1 and all(game.advice), "the same experts advise in each round")
    experts = len(game.advice[0])
    trusted, errors = list(range(experts)), 0
    for row in game.advice:
        errors += (2 * sum(row[i] for i in trusted) > len(trusted)) != row[-1]
        trusted = [i for i in trusted if forgiving or row[i] == row[-1]]
    return at_most(2**errors, experts)


if __name__ == "__main__":
    run = verify.run(step, repair, mistakes)
    print(*(f"{result.id}: {result.verdict}" for result in run), run.report, sep="\n")
    raise SystemExit(run.exit_status)
