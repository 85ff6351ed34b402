"""The Bayesian convex bandit: prior files, simulation, certified games, game trees and minimax play."""
