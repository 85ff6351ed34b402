import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import verify
from verify.cli import options
from verify.cli.output import print_json, print_table
from verify.support.progress import printable


def _whole(text: str) -> int:
    """Also 1e6."""
    try:
        if (number := float(text)).is_integer():
            return int(number)
    except ValueError:
        pass
    raise typer.BadParameter(f"{text!r} is not a whole number, such as 100000 or 1e5")


def _parameter(meaning: str) -> Any:
    return typer.Option(help=f"{meaning} Default: the theorem's.")


def command(
    algorithms: Annotated[
        list[str],
        typer.Argument(
            metavar="ALGORITHM...",
            help="ghp, geometric-hedge, exp3, exp3p, hedge, ftpl, ogd or fkm. "
            "With --prior: two-point, two-point-cone, thompson, ids.",
        ),
    ],
    horizon: Annotated[int, typer.Option(parser=_whole, metavar="T", help="Rounds in each trial.")],
    trials: Annotated[int, typer.Option(parser=_whole, metavar="N", help="Independent games.")] = 1,
    points: Annotated[Path | None, typer.Option(metavar="D.csv", help="The decision set, a point a row.")] = None,
    arms: Annotated[int | None, typer.Option(min=1, metavar="K", help="In place of --points.")] = None,
    gains: Annotated[Path | None, typer.Option(metavar="G.csv", help="A gain vector a row, used in a cycle.")] = None,
    gain_range: Annotated[
        tuple[float, float], typer.Option(metavar="LOW HIGH", help="Where every action's gain lies.")
    ] = (0, 1),
    prior: Annotated[Path | None, typer.Option(metavar="FILE", help="A prior over sequences of losses.")] = None,
    delta: Annotated[float, typer.Option(help="The δ to which ghp and exp3p are tuned.")] = 0.05,
    gamma: Annotated[float | None, _parameter("The share of exploration.")] = None,
    eta: Annotated[float | None, _parameter("The learning rate.")] = None,
    alpha: Annotated[float | None, _parameter("The size of the bonus; for fkm, how far the set shrinks.")] = None,
    epsilon: Annotated[float | None, _parameter("For ftpl: one over the width of the perturbation.")] = None,
    nu: Annotated[float | None, _parameter("For fkm: the step size.")] = None,
    radius: Annotated[float | None, _parameter("For fkm: the radius of the perturbation.")] = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Play our learners on your game, and show each trial's regret against the published bound."""
    from verify.trials.simulation.outcomes import remark, summary

    given = {"gamma": gamma, "eta": eta, "alpha": alpha, "epsilon": epsilon, "nu": nu, "radius": radius}
    parameters: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    simulation = verify.simulate(
        *(name for names in algorithms for name in names.split(",") if name),
        horizon=horizon,
        trials=trials,
        points=points,
        arms=arms,
        gains=gains,
        gain_range=gain_range,
        delta=delta,
        prior=prior,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        out=out,
        **parameters,
    )
    if as_json:
        for facts in simulation.facts:
            print_json(facts)
    else:
        table = summary(simulation.outcomes)
        print_table([table.columns, *table.rows])
        print()
        for outcome in filter(remark, simulation.outcomes):
            print(f"{outcome.algorithm}: {remark(outcome)}")
    print(printable(f"Report: {simulation.report}"), file=sys.stderr if as_json else sys.stdout)
