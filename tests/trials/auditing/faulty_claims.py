"""A false claim about each faulty learner of the zoo. `verify run` on this file scores the audit, in a few minutes."""

from pathlib import Path

import verify

ZOO = Path(__file__).with_name("zoo.py")


def audits(names, bound="2*sqrt((e-1)*T*K*log(K))", **options):
    return [verify.learner_claim(f"{ZOO}:{name}", id=name, bound=bound, **options) for name in names.split()]


STOCHASTIC = {"arms": 2, "adversary": "stochastic", "regret": "pseudo"}

CLAIMS = [
    *audits("NoImportanceWeights WrongSign NoExploration TooMuchExploration Sluggish Hasty FixedRate", arms=2),
    *audits("Forgetful ClampedScores LateOverflow SilentOverflow Underflow ShortCounter RareCatastrophe", arms=2),
    *audits("LateNaN BoolAction", arms=2),
    *audits("UCB Thompson ExploreThenCommit FloatAction NegativeAction", arms=3),
    *audits("Unnormalised DrawsWithoutExploring", arms=3, probabilities="probabilities"),
    *audits("ClippedWeights StopsLearning RoundsGains NeverTheLastArm BlindToOneArm LikesTheFirstArm", arms=5),
    *audits("DividesByGain", arms=5),
    *audits("Greedy TimidUCB", "8*sqrt(K*T*log(T)) + 4*K", **STOCHASTIC),
    *audits("EpsilonGreedy", "8*log(T)/Delta + 5", **STOCHASTIC),
]
