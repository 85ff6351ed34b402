"""From a finished search to evidence, and exhibits of what it tried."""

from collections.abc import Iterator

from verify.certificates.exhibits import Exhibit, Note, Plot, Series, Table
from verify.claims.certificate import Inconclusive
from verify.claims.trials import Trials
from verify.support.claim import Finding
from verify.support.estimates import mean_of, rounded
from verify.support.growth import informative_from
from verify.trials.search import RegretSearch

_LEADERS_SHOWN = 8
_MAX_POINTS = 2000


def finding_of(search: RegretSearch) -> Finding:
    exhibits = list(exhibits_of(search))
    if not search.experiments:
        record = search.record()
        tried = (f"{record.trials:,} trials of {record.games:,} games",)
        return Finding(Inconclusive("the budget ran out before a trial on fresh seeds had ended", tried), exhibits)
    vacuous = all(search.candidates[experiment.game].terms.vacuous for experiment in search.experiments)
    start = informative_from(search.statement, search.experiments[0].game) if vacuous else None
    return Finding(
        Trials(search.record(), tuple(search.experiments), informative_from=start, samples=tuple(search.samples)),
        exhibits,
    )


def exhibits_of(search: RegretSearch) -> Iterator[Exhibit]:
    leaders = sorted(search.leaders(), key=lambda candidate: -candidate.share_of_bound())
    if not leaders:
        return
    alike = {(each.game.adversary.name, each.game.horizon, each.game.decisions): each for each in reversed(leaders)}
    rows = tuple(
        (
            " on ".join(filter(None, (leader.game.adversary.name or "unnamed", leader.game.name))),
            f"{leader.game.horizon:,}",
            f"{len(leader.regrets):,}",
            str(mean_of(leader.regrets)),
            rounded(max(leader.regrets)),
            rounded(float(leader.terms.bound)),
        )
        for leader in sorted(alike.values(), key=leaders.index)[:_LEADERS_SHOWN]
    )
    columns = ("Adversary", "T", "Trials", "Mean regret", "Largest regret", "Bound")
    yield Table("The search: the games that came closest to the bound", columns, rows)
    yield Note(
        "How to read the search",
        f"These are the highest of {len(leaders):,} means, many of them from few trials, so they are too high on "
        "average and one may exceed the bound by chance. They served only to choose what to test on fresh seeds.",
    )
    points = [
        (float(leader.game.horizon), float(f"{regret / bound:.4g}"))
        for leader in leaders
        if (bound := float(leader.terms.bound)) > 1e-100
        for regret in sorted(leader.regrets, reverse=True)[: max(1, _MAX_POINTS // len(leaders))]
    ]
    if points:
        horizons, shares = zip(*points, strict=True)
        line = Series("the bound", (min(horizons) / 1.5, max(horizons) * 1.5), (1.0, 1.0), "dashed")
        trials = Series("one trial", horizons, shares, "points")
        yield Plot(
            "The search: each trial's regret, divided by the bound",
            "horizon T",
            "regret / bound",
            (trials, line),
            log_x=True,
        )
