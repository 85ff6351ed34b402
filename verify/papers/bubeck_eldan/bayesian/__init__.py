"""The cases, players and searches of the claims about the Bayesian game of §2."""
