"""Loops in the manner of numba_loop.py for the policies that it lacks.

A policy is choose(t, horizon, table), which returns an arm. `table` has a row each for
the arms' pulls, means on [0, 1], sums of squares, importance-weighted totals and scratch values,
one for the policy's own notes, then one for each rating's count. Anything shared by the arms is
worked out once a round.
"""
import math
from collections.abc import Callable

import numpy as np
from numba import njit
from numba_loop import Array, Loop, bernoulli_kl, jit

PULLS, MEAN, SQUARES, TOTAL, SCRATCH, NOTES, COUNTS = range(7)
Choose = Callable[[int, int, Array], int]
Estimate = Callable[[float, float, int, int], float]


@jit
def largest(row: Array) -> int:
    best = 0
    for arm in range(1, len(row)):
        if row[arm] > row[best]:
            best = arm
    return best


@jit
def draw(table: Array, uniform_share: float) -> int:
    """Turns the scratch row from weights into probabilities, and draws from them."""
    chances = table[SCRATCH]
    factor = (1 - uniform_share) / chances.sum()
    for arm in range(len(chances)):
        chances[arm] = chances[arm] * factor + uniform_share / len(chances)
    left, arm = np.random.random(), 0
    while arm < len(chances) - 1 and left >= chances[arm]:
        left, arm = left - chances[arm], arm + 1
    return arm


@jit
def exponential(table: Array, row: int, rate: float, uniform_share: float) -> int:
    top = table[row, largest(table[row])]
    for arm in range(table.shape[1]):
        table[SCRATCH, arm] = math.exp(rate * (table[row, arm] - top))
    return int(draw(table, uniform_share))


def by_index(index: Callable[[float, float, float, float], float], clock: float = 1) -> Choose:
    """index(pulls, mean, variance, clock * ln t)"""

    def choose(t: int, horizon: int, table: Array) -> int:
        level, best, leader = clock * math.log(t), 0, -1e300
        for arm in range(table.shape[1]):
            pulls, mean = table[PULLS, arm], table[MEAN, arm]
            score = compiled(pulls, mean, table[SQUARES, arm] / pulls - mean * mean, level)
            if score > leader:
                best, leader = arm, score
        return best

    compiled = jit(index)
    return choose


def ucb(pulls: float, mean: float, variance: float, level: float) -> float:
    return mean + math.sqrt(level / pulls)


def ucb_tuned(pulls: float, mean: float, variance: float, level: float) -> float:
    return mean + math.sqrt(level / pulls * min(0.25, variance + math.sqrt(2 * level / pulls)))


def ucb_v(pulls: float, mean: float, variance: float, level: float) -> float:
    return mean + math.sqrt(2 * max(variance, 0.0) * level / pulls) + 3 * level / pulls


def imed(t: int, horizon: int, table: Array) -> int:
    best = table[MEAN, largest(table[MEAN])]
    for arm in range(table.shape[1]):
        pulls = table[PULLS, arm]
        table[SCRATCH, arm] = -pulls * bernoulli_kl(table[MEAN, arm], best) - math.log(pulls)
    return int(largest(table[SCRATCH]))


def etc(t: int, horizon: int, table: Array) -> int:
    arms = table.shape[1]
    exploring = arms * max(1, horizon // (10 * arms))
    if t <= exploring:
        return (t - 1) % arms
    if t == exploring + 1:
        table[SCRATCH, 0] = largest(table[MEAN])
    return int(table[SCRATCH, 0])


def uniform(t: int, horizon: int, table: Array) -> int:
    return int(np.random.random() * table.shape[1])


def epsilon_greedy(t: int, horizon: int, table: Array) -> int:
    u = np.random.random()
    return int(u * 10 * table.shape[1]) if u < 0.1 else int(largest(table[MEAN]))


def softmax(t: int, horizon: int, table: Array) -> int:
    return int(exponential(table, MEAN, 10.0, 0.0))


def exp3(t: int, horizon: int, table: Array) -> int:
    arms = table.shape[1]
    gamma = min(1.0, math.sqrt(arms * math.log(arms) / ((math.e - 1) * horizon)))
    return int(exponential(table, TOTAL, gamma / arms, gamma))


@jit
def eta(arms: int, horizon: int) -> float:
    return math.sqrt(2 * math.log(arms) / (arms * horizon))


def exp3_ix(t: int, horizon: int, table: Array) -> int:
    return int(exponential(table, TOTAL, eta(table.shape[1], horizon), 0.0))


def tsallis_inf(t: int, horizon: int, table: Array) -> int:
    top, rate, offset = table[TOTAL, largest(table[TOTAL])], 1 / math.sqrt(t), 1.0
    while True:
        total = slope = 0.0
        for arm in range(table.shape[1]):
            root = 1 / (rate * (top - table[TOTAL, arm]) + offset)
            table[SCRATCH, arm] = root * root
            total, slope = total + root * root, slope + root * root * root
        if total <= 1 + 1e-9:
            return int(draw(table, 0.0))
        offset += (math.sqrt(total) - 1) * total / slope


def multinomial_thompson(t: int, horizon: int, table: Array) -> int:
    for arm in range(table.shape[1]):
        total = weighted = 0.0
        for level in range(len(table) - COUNTS):
            gamma = np.random.standard_gamma(1 + table[COUNTS + level, arm])
            total, weighted = total + gamma, weighted + level * gamma
        table[SCRATCH, arm] = weighted / total
    return int(largest(table[SCRATCH]))


@jit
def auto_score(table: Array, arm: int) -> float:
    pool_squares, pool_room, prior_pulls, prior_mean, fair_share, least_slack = table[NOTES, 2:8]
    pulls, own = table[PULLS, arm], table[MEAN, arm]
    weight = pulls + prior_pulls
    p = min(1.0, (pulls * own + prior_pulls * prior_mean) / weight)
    surprise = math.log(1 + fair_share / weight)
    squares = table[SQUARES, arm] - pulls * own * own + pool_squares + 0.1 * surprise
    room = pulls * own * (1 - own) + pool_room + 0.1 * surprise
    level = 0.85 * squares / room * surprise / weight
    reach = 1 - max(0.5 * p**4, least_slack) * (1 - p) / (1 - p + level + 1e-300)
    square, skew = 1 + 2 * level * reach * reach, level * reach * (1 - 2 * p)
    radius = (skew + math.sqrt(skew * skew + 2 * square * level * p * (1 - p))) / square
    return float(p + radius + 1e-9 / weight)


@jit
def auto_prior(pulls: Array, means: Array, squares: Array, say: Array) -> tuple[float, float]:
    """What the prior is worth in pulls, and its mean."""
    if len(pulls) < 2:
        return 1e-24, float(means.sum())
    variance = means.var() + (squares / pulls).mean()
    if variance < 1e-14:
        return 1e-24, float(means[0])
    within, freedom = (say * squares).sum() + 1.8 * variance, (say * (pulls - 1)).sum() + 3
    start = means.var() * freedom / within
    w = 1 / (start + 1 / pulls)
    centre = (w * means).sum() / w.sum()
    gaps = (means - centre) ** 2
    noise = (within + (w * gaps).sum()) / (freedom + len(pulls) - 1)
    unspent = max(1 - (w * w).sum() / w.sum() ** 2, 1e-3)
    information = (w * w).sum() * unspent
    step = ((w * w * gaps).sum() / noise - w.sum() * unspent) / information
    ratio = max(start + step, 0.0) + math.sqrt(2 / information)
    lead = (gaps * (means > centre) / noise - 1 / pulls).max() / (1 + math.log(len(pulls)) / 4)
    return min(0.25 / noise, 1) / max(ratio, lead), centre + 1.3 * math.sqrt(noise / w.sum())


def auto(t: int, horizon: int, table: Array) -> int:
    """Its notes are the last arm, the round of the next pooling, and the pool."""
    arms, notes = table.shape[1], table[NOTES]
    if t >= notes[1]:
        tried = table[PULLS] > 0
        pulls, p = table[PULLS][tried], table[MEAN][tried]
        squares, say = table[SQUARES][tried] - pulls * p * p, np.minimum(30 / pulls, 1.0)
        weight, leisure = 12 / ((say * pulls).sum() + 5), horizon / (horizon + 170 * arms)
        notes[1] = t + 1 + min((t + arms) // 8, 3 * t)
        notes[2] = ((say * squares).sum() + 1.25) * weight
        notes[3] = ((say * pulls * p * (1 - p)).sum() + 1.25) * weight
        worth, notes[5] = auto_prior(pulls, p, squares, say)
        notes[4] = min(worth, 2 + horizon / arms / 40)
        notes[6] = (horizon - t + 1) / arms / (4 - 3.55 * leisure)
        top = (table[MEAN] * table[PULLS] / (table[PULLS] + 1)).max()
        notes[7] = leisure * max(0.6 * top**4, 0.3)
        for arm in range(arms):
            table[SCRATCH, arm] = auto_score(table, arm)
    else:
        table[SCRATCH, int(notes[0])] = auto_score(table, int(notes[0]))
    notes[0] = largest(table[SCRATCH])
    return int(notes[0])


def nothing(reward: float, chance: float, arms: int, horizon: int) -> float:
    return 0.0


def gain(reward: float, chance: float, arms: int, horizon: int) -> float:
    return reward / chance


def loss(reward: float, chance: float, arms: int, horizon: int) -> float:
    return (reward - 1) / chance


def implicit_loss(reward: float, chance: float, arms: int, horizon: int) -> float:
    return float((reward - 1) / (chance + eta(arms, horizon) / 2))


# Each policy's choice, what a reward adds to its total, and whether it tries each arm first.
POLICIES: dict[str, tuple[Choose, Estimate, bool]] = {
    "auto": (auto, nothing, False),
    "pi-ucb": (by_index(ucb, 4), nothing, True),
    "ucb-tuned": (by_index(ucb_tuned), nothing, True),
    "ucb-v": (by_index(ucb_v, 1.2), nothing, True),
    "imed": (imed, nothing, True),
    "etc": (etc, nothing, True),
    "uniform": (uniform, nothing, False),
    "epsilon-greedy": (epsilon_greedy, nothing, True),
    "softmax": (softmax, nothing, True),
    "exp3": (exp3, gain, False),
    "exp3-ix": (exp3_ix, implicit_loss, False),
    "tsallis-inf": (tsallis_inf, loss, False),
    "multinomial-thompson": (multinomial_thompson, nothing, False),
}


def compile_loop(choice: Choose, addition: Estimate, tries_each: bool) -> Loop:
    choose, estimate = jit(choice), jit(addition)

    @njit(fastmath=True, error_model="numpy")
    def loop(mass: Array, values: Array, redraw: bool, horizon: int, runs: int) -> Array:
        np.random.seed(1)
        arms, regret = len(mass), np.zeros(runs)
        scaled = (values - values[0]) / (values[-1] - values[0])
        for run in range(runs):
            np.random.shuffle(mass)
            truth = (mass * values).sum(axis=1)
            gaps, table = truth.max() - truth, np.zeros((COUNTS + len(values), arms))
            for t in range(1, horizon + 1):
                arm = t - 1 if tries_each and t <= arms else choose(t, horizon, table)
                u, j = np.random.random(), 0
                while j < len(values) - 1 and u >= mass[arm, j]:
                    u, j = u - mass[arm, j], j + 1
                table[PULLS, arm] += 1
                table[MEAN, arm] += (scaled[j] - table[MEAN, arm]) / table[PULLS, arm]
                table[SQUARES, arm] += scaled[j] ** 2
                table[TOTAL, arm] += estimate(scaled[j], table[SCRATCH, arm], arms, horizon)
                table[COUNTS + j, arm] += 1
                regret[run] += gaps[arm]
        return regret

    compiled: Loop = loop
    return compiled
