"""LinUCB on the problem linear:K,D, as a plain compiled loop with NumPy's draws."""
import time
from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@njit(fastmath=True)
def regret_of_run(contexts: Floats, means: Floats, noise: Floats) -> float:
    arms, size = means.shape[1], contexts.shape[1]
    covariances = np.zeros((arms, size, size))
    for i in range(size):
        covariances[:, i, i] = 1
    coefficients, products = np.zeros((arms, size)), np.empty((arms, size))
    guesses, variances = np.empty(arms), np.empty(arms)
    regret = 0.0
    for t in range(len(contexts)):
        choice, record = 0, -1e300
        for arm in range(arms):
            guess = variance = 0.0
            for i in range(size):
                product = 0.0
                for j in range(size):
                    product += covariances[arm, i, j] * contexts[t, j]
                products[arm, i] = product
                variance += product * contexts[t, i]
                guess += coefficients[arm, i] * contexts[t, i]
            guesses[arm], variances[arm] = guess, variance
            if guess + np.sqrt(variance) > record:
                choice, record = arm, guess + np.sqrt(variance)
        surprise = means[t, choice] + noise[t] - guesses[choice]
        for i in range(size):
            step = products[choice, i] / (1 + variances[choice])
            coefficients[choice, i] += step * surprise
            for j in range(size):
                covariances[choice, i, j] -= step * products[choice, j]
        regret += means[t].max() - means[t, choice]
    return regret


def timer(arms: int, features: int, horizon: int, runs: int) -> Callable[[], float]:
    """Gives the microseconds of a round, with its draws."""
    random = np.random.default_rng(1)

    def directions(count: int) -> Floats:
        normals = random.standard_normal((count, features))
        unit: Floats = normals / np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None]
        return unit

    def microseconds() -> float:
        start = time.thread_time()
        for _ in range(runs):
            contexts = directions(horizon)
            regret_of_run(contexts, contexts @ directions(arms).T, random.normal(0, 0.1, horizon))
        return 1e6 * (time.thread_time() - start) / horizon / runs

    regret_of_run(directions(1), np.zeros((1, arms)), np.zeros(1))
    return microseconds
