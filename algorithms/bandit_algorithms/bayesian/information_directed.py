"""Information-directed sampling (Russo and Van Roy), with the variance v_t as its measure of information."""

import numpy as np

from bandit_algorithms.arrays import Array
from bandit_algorithms.bayesian.posterior import Play, Posterior
from bandit_algorithms.bayesian.probes import along_rays


def information_directed(posterior: Posterior) -> Play:
    """Play the distribution with the least (E r)² / E v, among those on the rays from x* and on all the x̄_i."""
    points = np.concatenate([along_rays(posterior), posterior.optima])
    regret, information = posterior.regret_and_information(points)
    kept = _undominated(regret, information)
    if regret[kept[0]] <= 0 or len(kept) == 1:
        return posterior.surely(points[kept[0]])

    # Some best distribution mixes just two points, and for each pair calculus gives the best share.
    cheap, telling = (kept[side] for side in np.triu_indices(len(kept), 1))
    more_regret, more_information = regret[telling] - regret[cheap], information[telling] - information[cheap]
    share = np.clip(regret[cheap] / more_regret - 2 * information[cheap] / more_information, 0, 1)
    worth = (information[cheap] + share * more_information) / (regret[cheap] + share * more_regret) ** 2
    best = worth.argmax()
    return Play(points[[cheap[best], telling[best]]], posterior.game.array([1 - share[best], share[best]]))


def _undominated(regret: Array, information: Array) -> Array:
    """Indices along which both regret and information rise strictly. No other point is worth playing."""
    order = np.argsort(regret, kind="stable")
    records = np.maximum.accumulate(information[order])
    order = order[np.concatenate([[True], records[1:] > records[:-1]])]
    return np.append(order[:-1][regret[order[:-1]] < regret[order[1:]]], order[-1])
