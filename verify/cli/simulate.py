import inspect
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import verify
from bandit_algorithms.reference.names import REFERENCES
from verify.claims.errors import BadInput
from verify.cli import options
from verify.cli.options import option
from verify.cli.output import print_json, print_table
from verify.support.progress import printable


def _whole(text: str) -> int:
    """Also 1e6."""
    with suppress(ValueError):
        if (number := float(text)).is_integer():
            return int(number)
    raise typer.BadParameter(f"{text!r} is not a whole number, such as 100000 or 1e5")


def _add_parameter(parameters: dict[str, Any], text: str) -> None:
    name, _, value = (part.strip() for part in text.partition("="))
    if name in inspect.signature(verify.simulate).parameters:
        raise BadInput(f"{name} has an option of its own, --{name.replace('_', '-')}")
    try:
        number = float({"true": 1, "false": 0}.get(value.lower(), value))
    except ValueError:
        raise BadInput(f"--with takes NAME=NUMBER, NAME=true or NAME=false, not {text!r:.60}") from None
    if parameters.setdefault(name, number) != number:
        raise BadInput(f"{name} is given two values: run a simulation for each")


def _parameter(meaning: str) -> Any:
    return option("X", f"{meaning} Default: the theorem's.")


def command(
    algorithms: Annotated[
        list[str],
        typer.Argument(
            metavar="ALGORITHM...",
            help=f"{', '.join(REFERENCES)}. With --prior: two-point, two-point-cone, thompson, ids, bdkp.",
        ),
    ],
    horizon: Annotated[
        str, option("T[,T...]", "Rounds in each trial. With several, regret is plotted against T.")
    ] = "1e3,1e4,1e5,1e6",
    trials: Annotated[int, typer.Option(parser=_whole, metavar="N", help="Independent games.")] = 1,
    points: Annotated[Path | None, option("D.csv", "The decision set, a point a row.")] = None,
    arms: Annotated[int | None, typer.Option(min=1, metavar="K", help="In place of --points.")] = None,
    convex: Annotated[str | None, option("SET", "ball:N[:RADIUS], box:N[:LOW:HIGH], simplex:N or space:N.")] = None,
    contexts: Annotated[int | None, option("N", "Each arm shows N features, in which its mean is linear.")] = None,
    gains: Annotated[
        Path | None, option("G.csv", "A gain vector a row, used in a cycle. Default: a built-in game.")
    ] = None,
    gain_range: Annotated[
        tuple[float, float] | None, option("LOW HIGH", "Where every action's gain lies. Default: 0 1.")
    ] = None,
    adversary: Annotated[str | None, option("NAME", "A built-in adversary, such as 'switch after a third'.")] = None,
    rewards: Annotated[
        str | None, option("LAW", "bernoulli, gaussian:SIGMA, or bounded for the gains as they are.")
    ] = None,
    switches: Annotated[int | None, option("S", "Mean gains change S times. Regret is then dynamic.")] = None,
    functions: Annotated[
        str | None, option("KIND", "On a convex set: linear, convex, strongly-convex:MU or smooth:BETA.")
    ] = None,
    delay: Annotated[int | None, option("D", "Feedback on round t comes after round t + D.")] = None,
    prior: Annotated[Path | None, option("FILE", "A prior over sequences of losses.")] = None,
    delta: Annotated[
        float, typer.Option(metavar="D", help="The failure probability of high-probability bounds.")
    ] = 0.05,
    gamma: Annotated[float | None, _parameter("The share of exploration.")] = None,
    eta: Annotated[float | None, _parameter("The learning rate.")] = None,
    alpha: Annotated[float | None, _parameter("The size of the bonus; for fkm, how far the set shrinks.")] = None,
    epsilon: Annotated[float | None, _parameter("For ftpl: one over the width of the perturbation.")] = None,
    nu: Annotated[float | None, _parameter("For fkm: the step size.")] = None,
    radius: Annotated[float | None, _parameter("For fkm: the radius of the perturbation.")] = None,
    others: Annotated[list[str] | None, option("NAME=VALUE", "Any parameter, such as window=500.", "--with")] = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Compare the regret of built-in learners on a game.

    Shows their regret beside the published bounds. To test a learner of your own, use `verify audit`.
    """
    from verify.trials.simulation.growth import growth_table
    from verify.trials.simulation.outcomes import remark, summary

    given = {"gamma": gamma, "eta": eta, "alpha": alpha, "epsilon": epsilon, "nu": nu, "radius": radius}
    parameters: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    for text in others or ():
        _add_parameter(parameters, text)
    simulation = verify.simulate(
        *(name for names in algorithms for name in names.split(",") if name),
        horizon=[_whole(text) for text in horizon.split(",")],
        trials=trials,
        points=points,
        arms=arms,
        convex=convex,
        contexts=contexts,
        gains=gains,
        adversary=adversary,
        rewards=rewards,
        switches=switches,
        functions=functions,
        delay=delay,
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
        if simulation.game:
            print(simulation.game, end="\n\n")
        if simulation.shorter:
            table = growth_table(simulation.by_horizon)
            print_table([table.columns, *table.rows])
            print(f"\nAt T = {simulation.horizon:,}:")
        table = summary(simulation.outcomes)
        print_table([table.columns, *table.rows])
        print()
        for outcome in filter(remark, simulation.outcomes):
            print(f"{outcome.algorithm}: {remark(outcome)}")
    print(printable(f"Report: {simulation.report}"), file=sys.stderr if as_json else sys.stdout)
