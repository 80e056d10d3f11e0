"""Times pullarm beside a jax.lax.scan loop on one device, in double precision. See bench/run gpu.

pullarm's time is the whole command's, start-up included; JAX's leaves out compilation.
"""
import argparse
import csv
import math
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from movielens import movielens_counts

Array = Any
Index = Callable[[Array, Array, Array, Array], Array]
HORIZON = 50_000
SPAN = 4.0
GRID = "alpha=0..1/0.1,m=0.2..3.8/0.3"


def ucb1(mean: Array, pulls: Array, t: Array, key: Array) -> Array:
    return mean + SPAN * jnp.sqrt(2 * jnp.log(t) / pulls)


def wa_aoucb(mean: Array, pulls: Array, t: Array, key: Array) -> Array:
    return 0.4 * mean**2 + 0.6 * SPAN**2 / 2 * jnp.log(1 + t * jnp.log(t) ** 2) / pulls


def gaussian_thompson(mean: Array, pulls: Array, t: Array, key: Array) -> Array:
    return mean + jnp.sqrt(SPAN / pulls) * jax.random.normal(key, mean.shape)


POLICIES: dict[str, Index] = {"ucb1": ucb1, "qu-wa-aoucb": wa_aoucb, "pi-ts": gaussian_thompson}


def scan_loop(index: Index, counts: Array, runs: int) -> Callable[[], Array]:
    """A compiled function that gives each run's pseudo-regret."""
    mass = counts / counts.sum(axis=1, keepdims=True)
    truth = mass @ jnp.arange(1.0, 6.0)
    steps = jnp.cumsum(mass, axis=1)[:, :-1]
    arms = len(truth)

    def play(state: tuple[Array, Array], t: Array) -> tuple[tuple[Array, Array], None]:
        pulls, sums = state
        for_scores, for_reward = jax.random.split(jax.random.fold_in(jax.random.key(1), t))
        tried = jnp.maximum(pulls, 1)
        scores = index(sums / tried, tried, t.astype(float), for_scores)
        arm = jnp.where(t <= arms, t - 1, jnp.argmax(scores, axis=1))
        reward = 1 + (jax.random.uniform(for_reward, (runs, 1)) >= steps[arm]).sum(axis=1)
        pulled = jax.nn.one_hot(arm, arms, dtype=float)
        return (pulls + pulled, sums + pulled * reward[:, None]), None

    def regrets() -> Array:
        start = jnp.zeros((runs, arms))
        (pulls, _), _ = jax.lax.scan(play, (start, start), jnp.arange(1, HORIZON + 1))
        return pulls @ (truth.max() - truth)

    compiled: Callable[[], Array] = jax.jit(regrets).lower().compile()
    return compiled


def time_pullarm(command: list[str], policy: str, runs: int) -> tuple[dict[str, str], float]:
    work = ["--arms=movielens", f"--policy={policy}", f"--horizon={HORIZON}", f"--runs={runs}"]
    start = time.perf_counter()
    done = subprocess.run([*command, *work, "--format=csv"], text=True, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(done.stderr)
    return min(csv.DictReader(done.stdout.splitlines()), key=lambda row: int(row["rank"])), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pullarm", required=True)
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--runs", type=int, default=1_000_000, help="of pullarm; JAX gets a tenth")
    parser.add_argument("--grid-runs", type=int, default=10_000)
    options = parser.parse_args()
    command = [options.pullarm, "sweep", f"--device={options.device}"]
    # The first call also fills the driver's cache of translated kernels.
    time_pullarm(command, "ucb1", 1)
    for name in ("qu-wa-ucb-tuned", "qu-wa-aoucb"):
        leader, seconds = time_pullarm(command, f"{name}:{GRID}", options.grid_runs)
        print(f"{name} grid, {options.grid_runs} runs a cell: {seconds:.2f} s; {leader['policy']}")
    # All of pullarm's work comes first, because JAX takes most of the GPU's memory.
    ours = {name: time_pullarm(command, name, options.runs) for name in POLICIES}

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_platforms", options.device)
    counts = jnp.array(movielens_counts())
    runs = options.runs // 10
    print("| policy | JAX's ns | pullarm's ns | speed-up |\n|---|--:|--:|--:|")
    for name, (row, seconds) in ours.items():
        loop = scan_loop(POLICIES[name], counts, runs)
        start = time.perf_counter()
        regrets = loop().block_until_ready()
        theirs = 1e9 * (time.perf_counter() - start) / HORIZON / runs
        error = float(row["regret_sd"]) * math.sqrt(1 / runs + 1 / options.runs)
        if abs(float(regrets.mean()) - float(row["regret"])) > 4 * error:
            sys.exit(f"{name}: JAX's regret is {regrets.mean()}, and pullarm's {row['regret']}")
        cost = 1e9 * seconds / HORIZON / options.runs
        print(f"| {name} | {theirs:.4g} | {cost:.4g} | {theirs / cost:.1f} |")


if __name__ == "__main__":
    main()
