"""What each of a factory's parameters is given: what its name says, or else its documented position."""

from collections.abc import Mapping, Sequence
from typing import Any

from verify.claims.errors import BadInput
from verify.claims.games import Arms, DecisionSet, Points
from verify.trials.auditing.signatures import ARRAYS, Parameter, names_of

DOCUMENTED = ("arms", "horizon", "seed", "pull")
GENERATORS = {"NumPy Generator": "Generator", "random.Random": "Random", "NumPy RandomState": "RandomState"}
"""With the name of each in an annotation."""

_MANY = "(n|nb|no|num|number|total|max)(of)?"
ACTIONS = "(arm|action|expert|choice|option|bandit|lever|machine|item|variant)"
COUNT = f"{_MANY}{ACTIONS}s?|k{ACTIONS}s?|{ACTIONS}s?(count|num|number|size|spacesize)"
SET = f"(available|candidate|all)?({ACTIONS}s|{ACTIONS}s?(ids|set|list|names|labels))|points|decisionset|candidates"
_POINTS = "(arm|action|item)?(features|vectors)"
_DIMENSION = f"({_MANY}|feature|context)?(dims?|dimensions?|dimensionality)|{_MANY}features"
_ROUNDS = f"({_MANY})?rounds|maxt|tmax"
_STEPS = f"({_MANY})?(steps|timesteps|trials|plays|pulls)|budget|n"
_ITERATIONS = f"({_MANY})?(iters?|iterations|episodes)"
_GENERATOR = "p?rng|(random|np|numpy)?(gen|generator)|(np)?random|rand|rnd|(random|rng)state|rs"
_CONSTANTS = (
    "alpha|beta|gamma|delta|epsilon|eps|eta|lambda|lam|lmbda|lambd|mu|nu|rho|sigma|tau|theta|xi|kappa|lr|rate|stepsize|"
    "temperature|temp|prior|priors|exploration|explore|confidence|window|discount|decay|scale|bonus|variance|radius|"
    "reg|regularization|regularisation|constant|coef|coefficient|threshold|gap|warmup|batch|initial|init"
)


def choices_for(
    parameters: Sequence[Parameter], options: Mapping[str, Any], decisions: DecisionSet, owns_loop: bool
) -> dict[Parameter, list[str]]:
    """For each parameter that is to be filled, the forms that it may expect. Refuses what is unclear."""
    _check_options(parameters, options)
    free = [p for p in parameters if not p.is_variadic and p.name not in options]
    positional = [p for p in parameters if p.is_positional]
    roles = {p: role for p in free if (role := _role_by_word(p, decisions)) and (role != "pull" or owns_loop)}
    for p in (p for p in free if p not in roles):
        role = _role_by_letter(p, positional[1:2] == [p], decisions, "horizon" in roles.values())
        if role and (role not in roles.values() or (p.name == "d" and not isinstance(decisions, Arms))):
            roles[p] = role
    if any(p.is_named(".*seed") for p in parameters):
        roles = {p: role for p, role in roles.items() if p.required or not p.is_named(_GENERATOR)}
    roles |= _roles_by_position(positional, free, roles, DOCUMENTED[: 3 + owns_loop])
    if lacking := [p for p in free if p.required and p not in roles]:
        name = lacking[0].name
        raise BadInput(
            f"the factory takes ({names_of(parameters)}), and nothing says what {name} is: give it with "
            f"--with {name}=VALUE (in Python, options=), which may be K for the arms or T for the horizon"
        )
    if owns_loop and "pull" not in roles.values():
        raise BadInput("a learner that owns its loop is called with (arms, horizon, seed, pull)")
    return {p: _forms(p, role, decisions) for p, role in roles.items()}


def takes_an_environment(parameters: Sequence[Parameter]) -> bool:
    return any(p.required and p.is_named("pull|env|environment") for p in parameters)


def is_constant(parameter: Parameter) -> bool:
    """Is it, by its name or its type, something to tune?"""
    if type(parameter.default) in (float, bool) or parameter.annotation.strip("'") in ("float", "bool", "str"):
        return True
    return parameter.is_named(_CONSTANTS) or any(word in _CONSTANTS.split("|") for word in parameter.words)


def _check_options(parameters: Sequence[Parameter], options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        found = next((p for p in parameters if p.name == name and not p.is_variadic), None)
        if found is None and all(p.kind != "VAR_KEYWORD" for p in parameters):
            raise BadInput(f"the factory has no parameter {name}: it has {names_of(parameters) or 'none'}")
        if found and found.kind == "POSITIONAL_ONLY":
            raise BadInput(f"the factory takes {name} by position only: wrap it in one that sets {name}")
        numeric = found and (type(found.default) in (int, float) or found.annotation.strip("'") in ("int", "float"))
        if numeric and isinstance(value, str) and not value.startswith("="):
            raise BadInput(
                f"{name} takes a number, and {value!r:.60} is text: "
                'maths may use K, T, Delta and other options, and in Python it starts with "="'
            )


def _role_by_word(p: Parameter, decisions: DecisionSet) -> str:
    linear = not isinstance(decisions, Arms)
    if type(p.default) is bool:
        return ""
    if p.is_named(COUNT) or p.is_named(SET) or (linear and (p.is_named(_POINTS) or p.is_named(_DIMENSION))):
        return "arms"
    if p.is_named(f"(time|known|{_MANY})?horizon(t|length)?"):
        return "horizon"
    if p.is_named("(random|rng|rand|np|numpy)?seed|randomstate") or p.is_annotated("|".join(GENERATORS.values())):
        return "seed"
    if p.required and p.is_named(_GENERATOR):
        return "seed"
    return "pull" if p.is_named("pull|env|environment") else ""


def _role_by_letter(p: Parameter, is_second: bool, decisions: DecisionSet, has_horizon: bool) -> str:
    """Letters and loose words have other uses: T is a temperature too, t a counter, and steps may be a solver's."""
    if p.name == "K" or (p.required and (p.name == "k" or (p.name == "d" and not isinstance(decisions, Arms)))):
        return "arms"
    if has_horizon:
        return ""
    if p.required:
        loose = p.is_named(f"t|{_ROUNDS}|{_STEPS}|{_ITERATIONS}") and not p.is_named("n")
        return "horizon" if loose and not is_constant(p) else ""
    long = p.default is None or (type(p.default) in (int, float) and p.default >= 100)
    if p.name == "T" or p.is_named(_ROUNDS):
        unclear = not long and type(p.default) is int and (p.default == 1 or not is_second)
        fits = long or (type(p.default) is int and not unclear)
    else:
        fits, unclear = long and is_second and p.is_named(_STEPS), long and not is_second and p.is_named(_STEPS)
    if unclear and not p.is_named("n"):
        raise BadInput(
            f"is the factory's {p.name} the horizon? If so, say --with {p.name}=T; if not, --with {p.name}={p.default}"
        )
    return "horizon" if fits else ""


def _roles_by_position(
    positional: Sequence[Parameter], free: Sequence[Parameter], named: Mapping[Parameter, str], roles: Sequence[str]
) -> dict[Parameter, str]:
    """The first position is the arms' unless a name says otherwise. The others count if all fit the documented call."""
    # Beside descriptive names, these letters are constants, as in UCB(n_arms, c, seed).
    descriptive = positional and positional[0] in named and any(len(p.name) > 1 for p in named)

    def is_open(p: Parameter) -> bool:
        return p in free and p not in named and not is_constant(p) and not (descriptive and p.name in tuple("abcdmp"))

    pairs = list(zip(positional, roles, strict=False))
    fitting = [named.get(p) == role or (is_open(p) and role not in named.values()) for p, role in pairs]
    documented = len(pairs) == len(roles) and all(fitting)
    return {
        p: role
        for (p, role), fits in zip(pairs, fitting, strict=True)
        if fits and p not in named
        if (role == "arms" and (p.required or p.is_named("[nkdm]|size")))
        or (p.required and documented)
        or (p.required and role == "horizon" and p.is_named("n|h") and fitting[0])
    }


def _forms(p: Parameter, role: str, decisions: DecisionSet) -> list[str]:
    if role == "seed":
        stated = [form for form, annotation in GENERATORS.items() if p.is_annotated(annotation)]
        if p.is_annotated("int") or not (stated or (p.required and p.is_named(_GENERATOR))):
            return ["seed"]
        return stated[:1] or ["seed", *GENERATORS]
    if role != "arms":
        return ["T" if role == "horizon" else role]
    is_count = p.is_named(COUNT) or p.is_named("k") or p.annotation.strip("'") == "int"
    if isinstance(decisions, Arms):
        is_list = p.is_annotated("list|List|Sequence|Iterable|Collection") and not p.is_annotated("int \\|")
        return ["list of actions"] if is_list else ["K"] if is_count else ["K", "list of actions"]
    if not isinstance(decisions, Points) or p.is_named(f"{_DIMENSION}|d"):
        return ["n"]
    points = ["array of points"] if p.is_annotated(ARRAYS) else ["list of points", "array of points"]
    return ["K", *points] if is_count else [*points, "K"] if p.is_named(SET) else points
