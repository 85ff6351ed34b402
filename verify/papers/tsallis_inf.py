"""The four bounds of Theorem 1: for two estimates of the losses, against any adversary and on independent gains."""

from verify import Arms, Effort, Paper, Setting, regret_bound, simulated
from verify.claims.adversary import AdversaryClass
from verify.trials.definition import RegretClaim

PAPER = Paper(
    title="Tsallis-INF: an optimal algorithm for stochastic and adversarial bandits",
    authors="Julian Zimmert and Yevgeny Seldin",
    venue="JMLR 22, 2021",
)


def settings(effort: Effort) -> list[Setting]:
    sizes = [(2, 5_000), (5, 20_000), (10, 200_000), (50, 10**6)]
    return [Setting(Arms(arms), horizon, cost=1 + arms / 10) for arms, horizon in sizes[: effort.pick(1, 2, 4)]]


def bound(id: str, formula: str, adversary: AdversaryClass, *, reduced_variance: bool) -> RegretClaim:
    estimates = "estimates of reduced variance" if reduced_variance else "importance-weighted estimates"
    return regret_bound(
        f"tsallis-inf/{id}",
        simulated("tsallis-inf", reduced_variance=reduced_variance),
        text=f"Tsallis-INF with {estimates}, and the learning rate {4 if reduced_variance else 2}/√t.",
        bound=formula,
        regret="pseudo",
        adversary=adversary,
        decisions="arms",
        settings=settings,
        rounds=(1e6, 6e6, 1e9),
        faults={"η/100": simulated("tsallis-inf", reduced_variance=reduced_variance, times={"eta": 1 / 100})},
        title=f"Tsallis-INF's pseudo-regret with {estimates}" + ", on independent gains" * (adversary == "stochastic"),
        source=PAPER.at("Theorem 1"),
        headline=id == "regret",
        expect="supported",
    )


REGRET = bound("regret", "4*sqrt(K*T) + 1", "adaptive", reduced_variance=False)
STOCHASTIC = bound(
    "stochastic",
    r"\sum_{i \ne i^*} \frac{4\ln T + 12}{\Delta_i} + 4\ln T + 1/\Delta_{\min} + 1.5\sqrt{K} + 8",
    "stochastic",
    reduced_variance=False,
)
REDUCED = bound("reduced-variance", "2*sqrt(K*T) + 10*K*log(T) + 16", "adaptive", reduced_variance=True)
REDUCED_STOCHASTIC = bound(
    "reduced-variance/stochastic",
    r"\sum_{i \ne i^*} \frac{\ln T + 3}{\Delta_i} + 28 K \ln T + 1/\Delta_{\min} + 1.5\sqrt{K} + 32",
    "stochastic",
    reduced_variance=True,
)
