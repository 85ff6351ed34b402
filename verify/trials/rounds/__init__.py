"""Claims about the rounds of GH.P: generated games, a rigorous replay, and checks on the compiled learner's rounds."""

from verify.trials.rounds.declaring import round_claim
from verify.trials.rounds.replay import Round

__all__ = ["Round", "round_claim"]
