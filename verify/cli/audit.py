import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import verify
from bandit_algorithms.reference.names import REFERENCES
from verify.claims.errors import BadInput
from verify.cli import options
from verify.cli.options import option
from verify.cli.output import finish

_MATHS = ("T", "K", "n", "d", "D", "U", "Delta", "delta", "e", "pi", "S", "G", "mu", "sigma", "tau", "delay")


def command(
    factory: Annotated[
        str,
        typer.Argument(
            metavar="FILE.py:FACTORY",
            help="Or MODULE:FACTORY, such as river.bandit:Exp3. FACTORY(arms, horizon, seed) builds an object with "
            "select() and update(arm, gain).",
        ),
    ],
    bound: Annotated[
        str | None,
        option(
            "EXPR",
            "Maths or LaTeX in T, K, Delta_i, mu_i, delta and the names of --with, or an id such as exp3/regret.",
        ),
    ] = None,
    given: Annotated[
        list[str] | None, option("COND", "A hypothesis of the bound, such as 'Delta >= 0.1', or a definition.")
    ] = None,
    arms: Annotated[
        list[str] | None, option("K", "The number of arms. Default: 2 and 10. Values such as 2,10 get an audit each.")
    ] = None,
    points: Annotated[Path | None, option("D.csv", "A finite linear decision set, a point a row.")] = None,
    convex: Annotated[
        list[str] | None, option("SET", "ball:N[:RADIUS], box:N[:LOW:HIGH], simplex:N, or the unbounded space:N.")
    ] = None,
    contexts: Annotated[
        list[str] | None, option("N", "select(contexts) gets N features for each arm; mean gains are linear in them.")
    ] = None,
    rewards: Annotated[
        list[str] | None, option("LAW", "bernoulli, bounded or gaussian:SIGMA. The adversary is then stochastic.")
    ] = None,
    switches: Annotated[
        list[str] | None, option("S", "Mean gains change at most S times. Regret is then dynamic.")
    ] = None,
    functions: Annotated[
        list[str] | None,
        option(
            "KIND",
            "Losses on a convex set: linear, convex, strongly-convex:MU or smooth:BETA. "
            "Default: linear, but convex with --feedback gradient.",
        ),
    ] = None,
    delay: Annotated[list[str] | None, option("D", "Feedback on round t comes after round t + D.")] = None,
    horizon: Annotated[
        list[str] | None, option("T", "Default: from where the bound says something, as far as time allows.")
    ] = None,
    delta: Annotated[list[str] | None, option("D", "The bound holds with probability 1 − D.")] = None,
    adversary: Annotated[
        Literal["stochastic", "oblivious", "adaptive"] | None, typer.Option(help="Default: oblivious.")
    ] = None,
    regret: Annotated[Literal["expected", "pseudo", "dynamic"] | None, typer.Option(help="Default: expected.")] = None,
    reference: Annotated[
        str | None, option("NAME", f"It plays as FILE.py:FACTORY does, or as one of {', '.join(REFERENCES)}.")
    ] = None,
    baseline: Annotated[
        Path | None, option("FOLDER", "Fail if the regret is significantly worse than in this stored audit.")
    ] = None,
    keywords: Annotated[
        list[str] | None,
        option(
            "NAME=VALUE",
            "For the factory, or as reference.NAME for the reference; maths in K and T, or values such as 0.1,1.",
            "--with",
        ),
    ] = None,
    losses: Annotated[
        bool | None,
        typer.Option(
            "--losses/--gains", help="What update is told. Default: as its parameter is named.", show_default=False
        ),
    ] = None,
    ends: Annotated[
        tuple[str, str] | None, option("LOW HIGH", "Of gains or losses. Default: 0 1.", "--range", "--gain-range")
    ] = None,
    gradient: Annotated[list[str] | None, option("G", "A limit on the length of gain vectors.")] = None,
    feedback: Annotated[
        Literal["bandit", "full", "gradient"],
        typer.Option(help="With full, update gets the gain vector; with gradient, the loss's gradient at its point."),
    ] = "bandit",
    first_arm: Annotated[int, option("0|1", "The number of the first arm.")] = 0,
    owns_loop: Annotated[
        bool, typer.Option("--owns-loop", help="FACTORY(arms, horizon, seed, pull) plays by calling pull(arm).")
    ] = False,
    probabilities: Annotated[
        str, option("NAME", "Test that it draws from the distribution that this method or attribute holds.")
    ] = "",
    python: Annotated[str | None, option("EXE", "Run the learner under this interpreter (3.6 or later).")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="A round that takes longer is a hang.")] = 10,
    profile: options.Profile = "standard",
    out: options.Out = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    budget: options.Budget = None,
    as_json: options.Json = False,
) -> None:
    """Test your learner against a regret bound or a reference.

    Searches for the game in which the learner does worst, and tests the bound there on fresh seeds. A reference is
    another implementation, which yours should play like.

    For example: verify audit exp3.py:Exp3 --bound "3*sqrt(T*K*log(K))"
    """
    claim = verify.learner_claim(
        factory,
        bound=bound,
        given=given or (),
        arms=_swept("--arms", arms or []),
        points=points,
        convex=_swept("--convex", convex or []),
        contexts=_swept("--contexts", contexts or []),
        rewards=_swept("--rewards", rewards or []),
        switches=_swept("--switches", switches or []),
        functions=_swept("--functions", functions or []),
        delay=_swept("--delay", delay or []),
        horizon=_swept("--horizon", horizon or []),
        delta=_swept("--delta", delta or []),
        adversary=adversary,
        regret=regret,
        reference=reference,
        baseline=baseline,
        options=_keywords(keywords or []),
        losses=losses,
        range=ends,
        gradient=_swept("--gradient", gradient or []),
        feedback=feedback,
        first_arm=first_arm,
        owns_loop=owns_loop,
        probabilities=probabilities,
        python=python,
        timeout=timeout,
    )
    finish(verify.run(claim, profile=profile, seed=seed, jobs=jobs, budget=budget, out=out), as_json)


def _swept(option: str, texts: list[str], read: Callable[[str], Any] = str) -> Any:
    """None, the one value, or the list of several. Commas in brackets or quotes do not part values."""
    values = []
    for text in texts:
        if re.fullmatch(r"\d+(,0\d\d)+" + (r"|\d\d?(,\d{3})+" if option == "--horizon" else ""), text):
            raise BadInput(
                f"{option} {text} may be one number or several: write {text.replace(',', '')}, or repeat {option}"
            )
        pieces, depth = [""], 0
        for token in re.findall(r"""'[^']*'|"[^"]*"|\\.|.""", text):
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            pieces[-1:] = [pieces[-1], ""] if token == "," and not depth else [pieces[-1] + token]
        if not all(map(str.strip, pieces)):
            raise BadInput(f"{option} lacks a value in {text!r:.60}")
        values += [read(piece.strip()) for piece in pieces]
    return values if values[1:] else next(iter(values), None)


def _keywords(texts: list[str]) -> dict[str, Any]:
    values: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (equals and value):
            raise BadInput(f"--with takes NAME=VALUE, not {text!r:.60}")
        values.setdefault(name, []).append(value)
    return {
        name: _swept(f"--with {name}", each, partial(_value, names={*_MATHS, *(values.keys() - {name})}))
        for name, each in values.items()
    }


def _value(text: str, names: set[str]) -> bool | int | float | str | None:
    """Words are text, unless they are names that maths may use. Whatever is in quotes is text."""
    if text.lower() in ("true", "false") or text == "None":
        return {"true": True, "false": False}.get(text.lower())
    if len(text) > 1 and text[0] == text[-1] in "'\"":
        return text[1:-1]
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    is_word = text.replace("-", "_").isidentifier() and not all(w in names or w.isdigit() for w in text.split("-"))
    return text if is_word else f"={text}"
