"""Finding out how a learner is called, from its signatures and a few rounds of play."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from verify.claims.errors import BadInput
from verify.claims.games import Contexts, ConvexSet, Game, dimension_of
from verify.claims.trials import Crash
from verify.trials.auditing import factories, libraries, methods
from verify.trials.auditing.adapting import find_library_calls
from verify.trials.auditing.calls import Calls
from verify.trials.auditing.harness import Harness
from verify.trials.auditing.miscalls import FIRST_ROUNDS, NOT_STARTED, UNANNOTATED, is_of_wrong_type
from verify.trials.auditing.process import Message
from verify.trials.auditing.signatures import Parameter, names_of, read_parameters, ways_to_call
from verify.trials.options import is_text
from verify.trials.search import Crashed

_SETS = {"K", "n", "list of actions", "list of points", "array of points", "domain"}


def find_calls(harness: Harness, game: Game, seed: int, *, as_reference: bool = False) -> None:
    """Sets `harness.calls`. Where a parameter may expect one of several types, the first that it accepts is kept."""
    if find_library_calls(harness, game, seed):
        return None
    failures: list[tuple[Calls, Crash]] = []
    for building, unset in _ways_to_build(harness, game, as_reference):
        harness.calls = building
        guesses_generator = any(UNANNOTATED in guess for guess in building.guesses)
        first = seed or int(guesses_generator)  # `rng or Random()` would take the seed 0 for none.
        try:
            ways = [building] if building.owns_loop else _ways_to_play(harness, game, first, unset, as_reference)
        except Crashed as failure:
            ways, failures = [], [*failures, (building, failure.evidence)]
        for calls in ways:
            if not (crash := _short_game(harness, calls, game, first, as_reference)):
                if guesses_generator:
                    _check_generator(harness, calls, game, first, as_reference)
                harness.calls = calls
                _check_in_place(harness, game, first)
                return _check_shown(harness, game, seed)
            failures.append((calls, crash))
            if not is_of_wrong_type(crash):
                break
        if not (is_of_wrong_type(failures[-1][1]) or guesses_generator):
            break
    # The way that got furthest, and of those the documented one.
    harness.calls, crash = max(failures, key=lambda failure: (not is_of_wrong_type(failure[1]), failure[1].round))
    raise Crashed(crash)


def _short_game(harness: Harness, calls: Calls, game: Game, seed: int, as_reference: bool) -> Crash | None:
    """Without reading probabilities."""
    harness.calls = replace(calls, shown_by="")
    try:
        if as_reference and not calls.select_method:
            harness.ask(game, seed, "follow", history=[(0, _some_feedback(harness, game))])
        else:
            harness.trials(game, [seed], rounds=min(FIRST_ROUNDS + game.delay, game.horizon))
    except Crashed as failure:
        return failure.evidence
    return None


def _some_feedback(harness: Harness, game: Game) -> float | list[float]:
    gain = harness.told_range[1]
    size = game.decisions.count if isinstance(game.decisions, Contexts) else dimension_of(game.decisions)
    return gain if harness.subject.feedback == "bandit" else [gain] * size


def _check_in_place(harness: Harness, game: Game, seed: int) -> None:
    """One that returns its next state would seem never to learn."""
    if harness.calls.owns_loop:
        return
    with suppress(Crashed):
        if harness.ask(game, seed, "update_once", told=_some_feedback(harness, game))["returns_another"]:
            raise BadInput(
                f"the learner's {harness.calls.update_method} returns a new learner: "
                "wrap it in a class that keeps the latest one"
            )


def _check_generator(harness: Harness, calls: Calls, game: Game, seed: int, as_reference: bool) -> None:
    """Both these kinds have a `randint`, and only one includes its upper end."""
    for each in (each for each in calls.factory if each.given == "random.Random"):
        other = tuple(a._replace(given="NumPy RandomState") if a is each else a for a in calls.factory)
        if not _short_game(harness, replace(calls, factory=other), game, seed, as_reference):
            raise BadInput(f"{each.name} may be a random.Random or a NumPy RandomState: annotate it with its type")


def _check_shown(harness: Harness, game: Game, seed: int) -> None:
    if harness.calls.shown_by == "later attribute" and harness.calls.select_method:
        rounds = min(game.horizon, 64 + 4 * dimension_of(game.decisions))
        if not any(any(trial["happened"]) for trial in harness.trials(game, [seed], rounds=rounds)):
            if name := harness.subject.probabilities:
                raise BadInput(f"the learner shows no probabilities: it has no {name} (see --probabilities)")
            harness.calls = replace(harness.calls, shown_by="")


def _ways_to_build(harness: Harness, game: Game, as_reference: bool) -> Iterator[tuple[Calls, list[Parameter]]]:
    """Each with the parameters that might be the number of arms, if none is given it."""
    facts, subject = harness.factory, harness.subject
    own = [Parameter(**each) for each in facts["parameters"] or ()]
    passes_on = any(p.is_variadic for p in own) and not any(p.required for p in own)
    parameters = read_parameters(facts["parameters"], factories.DOCUMENTED[: 3 + subject.owns_loop])
    guesses = []
    if passes_on and facts["forwarded"] and facts["forwarded"] != facts["parameters"]:
        parameters = _with_base(own, read_parameters(facts["forwarded"], ()))
        guesses.append("its arguments were taken to go to its base class")
    statement, takes = harness.statement, {p.name for p in parameters}
    delta = statement.parameters.get("delta") if statement.is_high_probability else None
    defaults = libraries.default_options(facts["classes"], *harness.told_range, float(delta) if delta else None)
    options = {name: value for name, value in defaults.items() if name in takes}
    options |= factories.constants_for(parameters, statement)
    options |= subject.options
    owns_loop = subject.owns_loop or factories.takes_an_environment(parameters)
    if owns_loop and (game.delay or isinstance(game.decisions, Contexts)):
        raise BadInput("a learner that owns its loop cannot be shown contexts or told late: give it select and update")
    if owns_loop and (subject.probabilities or as_reference):
        raise BadInput("a learner that owns its loop can neither show probabilities nor be a reference")
    choices = factories.choices_for(parameters, options, game.decisions, owns_loop)
    guesses += [f"{p.name} {UNANNOTATED}" for p, forms in choices.items() if forms[0] == "seed" and forms[1:]]
    guesses += [f"{name} was given as text" for name, value in options.items() if is_text(value)]
    unset = []
    if not subject.options and not any(_SETS & set(forms) for forms in choices.values()):
        guesses += ["the factory was not told the arms"] * any(p.is_variadic for p in parameters)
        unset = [p for p in parameters if not (p in choices or p.is_variadic or factories.is_constant(p))]
    for arguments in ways_to_call(parameters, choices):
        yield Calls(arguments, options, owns_loop, uses_numpy=facts["numpy"], guesses=tuple(guesses)), unset


def _with_base(own: list[Parameter], inherited: list[Parameter]) -> list[Parameter]:
    """A class's own parameters, and those of its base that `*args` or `**kwargs` can reach."""
    named, kinds = [p for p in own if not p.is_variadic], {p.kind for p in own}
    rest = [p for p in inherited if all(p.name != each.name for each in named)]
    if "VAR_KEYWORD" not in kinds:
        rest = [replace(p, kind="POSITIONAL_ONLY") for p in rest if p.is_positional]
    elif "VAR_POSITIONAL" not in kinds or any(p.is_positional for p in named):
        rest = [replace(p, kind="KEYWORD_ONLY") if p.is_positional else p for p in rest]
    return sorted([*named, *rest], key=lambda p: not p.is_positional)


def _ways_to_play(harness: Harness, game: Game, seed: int, unset: list[Parameter], as_reference: bool) -> list[Calls]:
    subject, building = harness.subject, harness.calls
    compares = subject.reference and not isinstance(game.decisions, ConvexSet)
    asked = subject.probabilities or ("probabilities" if compares else "")
    facts = harness.ask(game, seed, "inspect", names=["select", "update", *filter(None, [asked])])
    found, classes = facts["methods"], facts["classes"]
    select, update = ("", "") if "select" in found else libraries.methods_of(classes)
    guessed = not select
    select = select or methods.method_named(found, methods.SELECT)
    update = update or methods.method_named(found, methods.UPDATE)
    if not (update and (select or as_reference)):
        raise methods.lacking_method(classes[0].rpartition(".")[2], found, can_select=bool(select or as_reference))
    selecting = read_parameters(found[select], ()) if select else []
    updating = read_parameters(found[update], ("gains",) if subject.feedback != "bandit" else ("action", "gain"))
    offers = methods.select_choices(select, selecting, game.decisions, facts["numpy"])
    told = methods.update_choices(update, updating, harness.statement, game.decisions, facts["numpy"])
    if unset and not offers:
        raise BadInput(
            f"which of the factory's parameters ({names_of(unset)}) is the number of arms? "
            f"Say, for one, --with {unset[0].name}=K"
        )
    pairs = ((select, "select"), (update, "update"))
    guesses = [f"{name} was taken for {usual}" for name, usual in pairs if guessed and name not in ("", usual)]
    if subject.feedback == "bandit" and len(told) == 1:
        guesses.append(f"{update} was told of the played action alone (see --feedback)")
    guesses += methods.doubts_about(update, list(told), subject.feedback != "bandit")
    guesses += methods.unclear_rows(told, offers)
    start = "startGame" if libraries.library_of(classes) == "SMPyBandits" else ""
    starts = [name for name in found if name[0] != "_" and Parameter(name).is_named(methods.START) and not start]
    guesses += [f"its {name} {NOT_STARTED}" for name in starts]
    playing = replace(
        building,
        start=start,
        select_method=select,
        update_method=update,
        uses_numpy=facts["numpy"],
        guesses=(*building.guesses, *guesses),
        **_showing(asked, facts, game, required=bool(subject.probabilities)),
    )
    ways = product(ways_to_call(selecting, offers), ways_to_call(updating, told))
    return [replace(playing, select=selected, update=updated) for selected, updated in ways]


def _showing(name: str, facts: Message, game: Game, *, required: bool) -> dict[str, Any]:
    if not name:
        return {}
    if isinstance(game.decisions, ConvexSet):
        raise BadInput("on a convex set there are no probabilities to read")
    if name in facts["methods"]:
        if any(p.required for p in read_parameters(facts["methods"][name], ())):
            if not required:
                return {}
            raise BadInput(f"the learner's {name} needs arguments, and so cannot be read as its probabilities")
        return {"shown_by": "method", "probabilities": name}
    own = name != "probabilities" or name in facts["attributes"]
    if not own and libraries.hides_probabilities(facts["classes"], facts["attributes"]):
        return {"shown_by": libraries.library_of(facts["classes"])}
    return {"shown_by": "attribute" if name in facts["attributes"] else "later attribute", "probabilities": name}
