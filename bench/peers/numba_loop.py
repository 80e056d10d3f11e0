"""The speed baseline: the compiled loop a capable researcher writes instead of using a library.

usage: numba_loop.py POLICY ARMS HORIZON RUNS      (Debian: python3-numba)
  POLICY  a key of POLICIES below
  ARMS    movielens | bernoulli:P,P,... | random-bernoulli:K
Prints: mean pseudo-regret, its standard error, CPU nanoseconds a round on one core.
Compilation is not timed. Each loop takes the logarithm of the clock once a round.
"""
import math
import sys
import time
from collections.abc import Callable

import numpy as np
import numpy.typing as npt
from movielens import movielens_counts
from numba import njit

Array = npt.NDArray[np.float64]
Index = Callable[[float, float, float, float, float, float, float], float]
Clock = Callable[[int, int], float]
Loop = Callable[[Array, Array, bool, int, int], Array]

jit = njit(fastmath=True, error_model="numpy", inline="always")


@jit
def bernoulli_kl(p: float, q: float) -> float:
    p, q = min(max(p, 1e-12), 1 - 1e-12), min(max(q, 1e-12), 1 - 1e-12)
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


@jit
def tuned_bonus(pulls: float, mean: float, squares: float, log_time: float, span: float) -> float:
    variance = squares / pulls - mean * mean + math.sqrt(2 * log_time / pulls)
    return span / 2 * math.sqrt(log_time / pulls * min(0.25, variance))


@jit
def log_round(t: int, horizon: int) -> float:
    return math.log(t)


@jit
def log_horizon(t: int, horizon: int) -> float:
    return math.log(horizon)


@jit
def log_f(t: int, horizon: int) -> float:
    return math.log(1 + t * math.log(t) ** 2)


@jit
def ucb1(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return mean + span * math.sqrt(2 * clock / pulls)


@jit
def half_ucb(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return mean + span / 2 * math.sqrt(2 * clock / pulls)


@jit
def ucb_tuned(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return float(mean + tuned_bonus(pulls, mean, squares, clock, span))


@jit
def wa_ucb_tuned(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return float(0.3 * mean**1.7 + 0.7 * tuned_bonus(pulls, mean, squares, clock, span) ** 1.7)


@jit
def wa_aoucb(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return 0.4 * mean * mean + 0.6 * span * span / 2 * clock / pulls


@jit
def moss(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return mean + span * math.sqrt(max(0.0, math.log(share / pulls)) / pulls)


@jit
def gaussian_thompson(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return mean + math.sqrt(span / pulls) * np.random.standard_normal()


@jit
def beta_thompson(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    return np.random.beta(1 + pulls * mean, 1 + max(0.0, pulls - pulls * mean))


@jit
def kl_ucb(
    pulls: float, mean: float, squares: float, clock: float, span: float, share: float, best: float
) -> float:
    low, high = mean, min(1.0, mean + math.sqrt(clock / pulls / 2))
    if high < best:  # Pinsker's bound already rules this arm out
        return high
    while high - low > 1e-4:
        middle = (low + high) / 2
        if pulls * bernoulli_kl(mean, middle) > clock:
            high = middle
        else:
            low = middle
    return low


POLICIES: dict[str, tuple[Index, Clock]] = {
    "ucb1": (ucb1, log_round),
    "qu-ucb1": (half_ucb, log_horizon),
    "qu-aoucb": (half_ucb, log_f),
    "qu-ucb-tuned": (ucb_tuned, log_horizon),
    "qu-wa-ucb-tuned": (wa_ucb_tuned, log_horizon),
    "qu-wa-aoucb": (wa_aoucb, log_f),
    "pi-ts": (gaussian_thompson, log_horizon),
    "moss": (moss, log_horizon),
    "thompson": (beta_thompson, log_horizon),
    "kl-ucb": (kl_ucb, log_round),
}


def compile_loop(index: Index, clock_at: Clock) -> Loop:
    @njit(fastmath=True, error_model="numpy")
    def loop(mass: Array, values: Array, redraw: bool, horizon: int, runs: int) -> Array:
        np.random.seed(1)
        arms, span, regret = len(mass), values[-1] - values[0], np.zeros(runs)
        for run in range(runs):
            if redraw:
                mass[:, 1] = np.random.random(arms)
                mass[:, 0] = 1 - mass[:, 1]
            np.random.shuffle(mass)  # first-wins ties then favour no arm
            truth = (mass * values).sum(axis=1)
            best = truth.max()
            pulls, mean, squares = np.zeros(arms), np.zeros(arms), np.zeros(arms)
            for t in range(1, horizon + 1):
                arm = t - 1
                if t > arms:
                    clock, leader = clock_at(t, horizon), -1e300
                    for k in range(arms):
                        score = index(
                            pulls[k], mean[k], squares[k], clock, span, horizon / arms, leader
                        )
                        if score > leader:
                            arm, leader = k, score
                u, j = np.random.random(), 0
                while j < len(values) - 1 and u >= mass[arm, j]:
                    u, j = u - mass[arm, j], j + 1
                pulls[arm] += 1
                mean[arm] += (values[j] - mean[arm]) / pulls[arm]
                squares[arm] += values[j] ** 2
                regret[run] += best - truth[arm]
        return regret

    compiled: Loop = loop
    return compiled


def read_arms(spec: str) -> tuple[Array, Array, bool]:
    kind, _, detail = spec.partition(":")
    if kind == "movielens":
        counts = np.array(movielens_counts())
        return counts / counts.sum(axis=1, keepdims=True), np.arange(1.0, 6.0), False
    redraw = kind == "random-bernoulli"
    means = np.zeros(int(detail)) if redraw else np.array(detail.split(","), dtype=float)
    return np.column_stack([1 - means, means]), np.arange(2.0), redraw


def measure(loop: Loop, spec: str, horizon: int, runs: int) -> tuple[Array, float]:
    """Each run's regret, and CPU nanoseconds a round."""
    arms = read_arms(spec)
    loop(*arms, 10, 1)
    start = time.process_time()
    regret = loop(*arms, horizon, runs)
    return regret, 1e9 * (time.process_time() - start) / horizon / runs


if __name__ == "__main__":
    count = int(sys.argv[4])
    regrets, cost = measure(
        compile_loop(*POLICIES[sys.argv[1]]), sys.argv[2], int(sys.argv[3]), count
    )
    print(f"{regrets.mean():.2f},{regrets.std(ddof=1) / count**0.5:.2f},{cost:.2f}")
