"""Beta Thompson sampling on coins whose rewards come late, as a plain compiled loop."""
import time

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@njit
def regret_of_run(rates: Floats, horizon: int, delay: int, batch: int) -> float:
    tosses = np.ones((len(rates), 2))  # Each arm's misses and clicks, with the prior's.
    pulled, clicked = np.empty(horizon, np.int64), np.empty(horizon, np.int64)
    heard, earned = 0, 0.0
    for played in range(horizon):
        if played % batch == 0:
            for earlier in range(heard, played - delay):
                tosses[pulled[earlier], clicked[earlier]] += 1
            heard = max(heard, played - delay)
        choice, record = 0, 0.0
        for arm in range(len(rates)):
            sample = np.random.beta(tosses[arm, 1], tosses[arm, 0])
            if sample > record:
                choice, record = arm, sample
        pulled[played], clicked[played] = choice, np.random.random() < rates[choice]
        earned += rates[choice]
    return float(horizon * rates.max() - earned)


def measure(
    arms: str, horizon: int, runs: int, delay: int, batch: int
) -> tuple[list[float], float]:
    """Each run's regret, and the nanoseconds of a round."""
    rates = np.array([float(rate) for rate in arms.removeprefix("bernoulli:").split(",")])
    regret_of_run(rates, 1, delay, batch)
    start = time.process_time()
    regrets = [regret_of_run(rates, horizon, delay, batch) for _ in range(runs)]
    return regrets, 1e9 * (time.process_time() - start) / horizon / runs
