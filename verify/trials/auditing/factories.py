"""What each of a factory's parameters is given: what its name says, or else its documented position."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from verify.checker.games import squared_diameter
from verify.claims.errors import BadInput
from verify.claims.games import Arms, Ball, Box, Contexts, DecisionSet, Points, Simplex
from verify.claims.trials import TrialStatement
from verify.trials.auditing.signatures import ARRAYS, ITS_DEFAULT, Parameter, names_of
from verify.trials.options import game_constants, is_text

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
_STEPS = f"({_MANY})?(steps|timesteps|trials|plays|pulls|turns)|budget|duration|(total|max)time"
_ITERATIONS = f"({_MANY})?(iters?|iterations|episodes)"
_SEED = "(random|p?rng|rand|np|numpy|init|initial|base|master|run|trial|my)?seed(val|value|num|number)?|randominit"
_GENERATOR = "p?rng|(random|np|numpy)?(gen|generator)|(np)?random|rand|rnd|(random|rng)state|rs"
_ENVIRONMENT = "pull|env|environment"
_GAME_CONSTANTS = {
    "sigma": "sigma|noise(std|sd|sigma|scale)",
    "mu": "mu|strongconvexity",
    "G": "lipschitz(constant)?|(max|bound)?grad(ient)?(norm|bound|limit)",
    "S": f"({_MANY})?(switches|breakpoints|changepoints)",
    "delay": "(max)?delay",
    "diameter": "diam|diameter",
}
_CONSTANTS = (
    "alpha|beta|gamma|delta|epsilon|eps|eta|lambda|lam|lmbda|lambd|mu|nu|rho|sigma|tau|theta|xi|kappa|lr|rate|stepsize|"
    "temperature|temp|prior|priors|exploration|explore|confidence|window|discount|decay|scale|bonus|variance|radius|"
    "reg|regularization|regularisation|constant|coef|coefficient|threshold|gap|warmup|batch|initial|init|"
    "lower|upper|low|high|min|range|amplitude|reward|per|particles|bootstrap|bootstraps|memory|verbose|debug"
)


def choices_for(
    parameters: Sequence[Parameter], options: Mapping[str, Any], decisions: DecisionSet, owns_loop: bool
) -> dict[Parameter, list[str]]:
    """For each parameter that is to be filled, the forms that it may expect. Refuses what is unclear."""
    _check_options(parameters, options)
    given = _given_by_the_game([p for p in parameters if not p.is_variadic and p.name not in options], decisions)
    rest = [p for p in parameters if p not in given]
    decisions = Arms(decisions.count) if isinstance(decisions, Contexts) else decisions
    roles = _roles(rest, options, decisions, owns_loop)
    if lacking := [p for p in rest if p.required and p not in roles and p.name not in options]:
        name = lacking[0].name
        raise BadInput(
            f"the factory takes ({names_of(parameters)}), and nothing says what {name} is: give it with "
            f"--with {name}=VALUE (in Python, options=), which may be K for the arms or T for the horizon"
        )
    if owns_loop and "pull" not in roles.values():
        raise BadInput("a learner that owns its loop is called with (arms, horizon, seed, pull)")
    return given | {p: _forms(p, role, decisions) for p, role in roles.items()}


def constants_for(parameters: Sequence[Parameter], statement: TrialStatement) -> dict[str, int | float]:
    """The game's own numbers, for required parameters that are named after them."""
    values = {name: float(value) for name, value in game_constants(statement).items()}
    if isinstance(statement.decisions, Ball | Box | Simplex):
        values["diameter"] = float(squared_diameter(statement.decisions)) ** 0.5
    return {
        p.name: int(values[name]) if name in ("S", "delay") else values[name]
        for p in parameters
        for name, words in _GAME_CONSTANTS.items()
        if p.required
        and p.kind != "POSITIONAL_ONLY"
        and name in values
        and (p.is_named(words) or p.name == name == "G")
    }


def _given_by_the_game(free: Sequence[Parameter], decisions: DecisionSet) -> dict[Parameter, list[str]]:
    """The description of the decision set, and the number of features in a context."""
    given = {p: ["domain"] for p in free if p.name == "domain" and (p.required or p.default is None)}
    if not isinstance(decisions, Contexts):
        return given
    sizes = [p for p in free if p.name == "d" or p.is_named(f"{_DIMENSION}|features|(context|feature)(size|length)")]
    if not sizes and (sizes := [p for p in free if p.is_named("n")]):
        if not any(p.is_named(f"k|{COUNT}|{SET}") for p in free):
            name = sizes[0].name
            raise BadInput(f"is the factory's {name} the features or the arms? Say --with {name}=n or --with {name}=K")
        sizes = sizes if any(p.is_named(f"t|.*horizon.*|{_ROUNDS}") for p in free) else []
    return given | {p: ["n"] for p in sizes if type(p.default) is not bool}


def _roles(
    parameters: Sequence[Parameter], options: Mapping[str, Any], decisions: DecisionSet, owns_loop: bool
) -> dict[Parameter, str]:
    free = [p for p in parameters if not p.is_variadic and p.name not in options]
    positional = [p for p in parameters if p.is_positional]
    roles: dict[Parameter, str] = {}
    for required in (True, False):
        taken = set(roles.values())
        group = [p for p in free if p.required == required]
        for p in group:
            role = _role_by_word(p, decisions)
            is_size = not isinstance(decisions, Arms) and p.is_named(f"{COUNT}|{_DIMENSION}")
            if role and (role not in taken or is_size) and (role != "pull" or owns_loop):
                roles[p] = role
        for p in (p for p in group if p not in roles and not _role_by_word(p, decisions)):
            if role := _role_by_letter(p, positional[1:2] == [p], decisions, set(roles.values())):
                roles[p] = role
        if required:
            # The names of optional parameters count too, where they say that the positions are the documented ones.
            optional = {p: role for p in free if not p.required and (role := _role_by_word(p, decisions))}
            roles |= _roles_by_position(positional, free, optional | roles, DOCUMENTED[: 3 + owns_loop])
            roles |= _role_of_n(group, roles, decisions)
    roles |= _optional_roles_by_position(positional, free, roles)
    if any(p.is_named(".*seed.*") for p in roles):
        roles = {p: role for p, role in roles.items() if p.required or not p.is_named(_GENERATOR)}
    return roles


def takes_an_environment(parameters: Sequence[Parameter]) -> bool:
    return any(p.required and p.is_named(_ENVIRONMENT) for p in parameters)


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
        if numeric and is_text(value):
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
    if p.is_named(f"(time|known|game|{_MANY})?horizon(t|length)?"):
        return "horizon"
    if p.is_named(_SEED) or p.is_annotated("|".join(GENERATORS.values())):
        return "seed"
    if p.is_named(_GENERATOR) and (p.required or (p.is_named("randomstate") and p.default != "other")):
        return "seed"
    return "pull" if p.is_named(_ENVIRONMENT) else ""


def _role_by_letter(p: Parameter, is_second: bool, decisions: DecisionSet, taken: Collection[str]) -> str:
    """Letters and loose words have other uses: T is a temperature too, t a counter, and steps may be a solver's."""
    if p.required and p.name == "d" and not isinstance(decisions, Arms):
        return "arms"
    if p.name == "K" or (p.required and p.name == "k"):
        return "" if "arms" in taken else "arms"
    strong, weak = p.name == "T" or p.is_named(_ROUNDS), p.is_named(f"{_STEPS}|{_ITERATIONS}")
    if "horizon" in taken or not (strong or weak or p.name == "t"):
        return ""
    if p.required:
        return "" if is_constant(p) else "horizon"
    whole = type(p.default) is int and p.default > 0
    if strong and (p.default is None or _is_long(p) or (is_second and whole and p.default > 1)):
        return "horizon"
    if (p.name, p.default, is_second) == ("T", 0, True) or (is_second and p.is_named(_STEPS) and _is_long(p)):
        return "horizon"
    if whole and (strong or (weak and is_second) or (p.is_named(_STEPS) and _is_long(p))):
        raise _unclear_horizon(p)
    return "horizon if needed" if weak and p.default is None else ""


def _is_long(p: Parameter) -> bool:
    return type(p.default) in (int, float) and p.default >= 100


def _unclear_horizon(p: Parameter) -> BadInput:
    return BadInput(
        f"is the factory's {p.name} the horizon? If so, say --with {p.name}=T; if not, --with {p.name}={p.default}"
    )


def _roles_by_position(
    positional: Sequence[Parameter], free: Sequence[Parameter], named: Mapping[Parameter, str], roles: Sequence[str]
) -> dict[Parameter, str]:
    """The first position is the arms' unless a name says otherwise. The others count if all fit the documented call."""
    # Beside descriptive names, these letters are constants, as in UCB(n_arms, c, seed).
    descriptive = positional and positional[0] in named and any(len(p.name) > 1 for p in named)
    required_roles = {role for p, role in named.items() if p.required or role != "arms"}

    def fits(p: Parameter, role: str) -> bool:
        constant = is_constant(p) or (descriptive and p.name in tuple("abcdmpABCDGLMPRV"))
        return named[p] == role if p in named else p in free and not constant and role not in required_roles

    fitting = [(p, role) for p, role in zip(positional, roles, strict=False) if fits(p, role)]
    return {p: role for p, role in fitting if p.required and (role == "arms" or len(fitting) == len(roles))}


def _role_of_n(
    required: Sequence[Parameter], roles: Mapping[Parameter, str], decisions: DecisionSet
) -> dict[Parameter, str]:
    """It is the horizon in some books and the number of arms in others, so here it is whichever is lacking."""
    lacking = {"arms", "horizon"} - set(roles.values())
    top_k = any(p.name == "k" for p in required[1:])
    clear = len(lacking) == 1 and isinstance(decisions, Arms) and not top_k
    return {p: min(lacking) for p in required if clear and p.is_named("n") and p not in roles}


def _optional_roles_by_position(
    positional: Sequence[Parameter], free: Sequence[Parameter], roles: Mapping[Parameter, str]
) -> dict[Parameter, str]:
    first, second = ([p for p in positional[at : at + 1] if p in free and p not in roles] for at in (0, 1))
    found = {p: "arms" for p in first if p.is_named("[nkdm]|na|size") and "arms" not in roles.values()}
    for p in second if "horizon" not in roles.values() and len(positional) > 2 else ():
        if _is_long(p) and not is_constant(p) and roles.get(positional[2]) == "seed":
            raise _unclear_horizon(p)
        if p.default is None and not is_constant(p):
            found[p] = "horizon if needed"
    return found


def _forms(p: Parameter, role: str, decisions: DecisionSet) -> list[str]:
    if role == "seed":
        stated = [form for form, annotation in GENERATORS.items() if p.is_annotated(annotation)]
        if p.is_annotated("int") or not (stated or (p.is_named(_GENERATOR) and type(p.default) is not int)):
            return ["seed"]
        return stated[:1] or ["seed", *GENERATORS]
    if role == "horizon if needed":
        return [ITS_DEFAULT, "T"]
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
