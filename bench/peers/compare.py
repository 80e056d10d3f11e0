"""Times pullarm beside the numba loops and other libraries, on one core. Run it by bench/run peers.

A speed-up is given only where the two regrets agree within four standard errors.
"""
import argparse
import csv
import functools
import math
import resource
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numba_late
import numba_loop
import numba_more

COINS = "bernoulli:" + ",".join(f"{0.05 + 0.035 * arm:.3f}" for arm in range(18))
COLOURS = (6, 2, 8, 4, 7, 1, 3)  # gnuplot's, without its yellow.
LATE_PROBLEMS = (("0.5,0.45,0.43,0.4", 10_000), ("0.02,0.015,0.012,0.01,0.01", 20_000))
NEEDS_COINS = ("thompson", "kl-ucb")


@dataclass(frozen=True)
class Case:
    policy: str
    arms: str
    horizon: int
    runs: int
    peer_runs: int
    peer: str = "numba"
    delay: int = 0
    batch: int = 1

    def label(self: "Case") -> str:
        if not self.delay and self.batch == 1:
            return self.policy
        arms = self.arms.count(",") + 1
        return f"{self.policy}, {arms} arms, delay {self.delay}, batch {self.batch}"


@dataclass(frozen=True)
class Timing:
    regret: float
    sd: float
    runs: int
    nanoseconds: float


def baseline_cases(arms: str, horizon: int, runs: int, peer_runs: int, cut: int = 1) -> list[Case]:
    """The two dear policies need coins, and run for 1 / cut of the horizon."""
    coins = COINS if arms == "movielens" else arms
    return [
        Case(policy, coins, horizon // cut, runs, max(1, peer_runs // 4))
        if policy in NEEDS_COINS
        else Case(policy, arms, horizon, runs, peer_runs)
        for policy in numba_loop.POLICIES
    ]


GROUPS = {
    "movielens": baseline_cases("movielens", 50_000, 256, 40),
    "coins-18": baseline_cases(COINS, 7_000, 2048, 200),
    "arms-8": baseline_cases("random-bernoulli:8", 20_000, 1024, 100),
    "arms-2": baseline_cases("random-bernoulli:2", 20_000, 1024, 200),
    "arms-1024": baseline_cases("random-bernoulli:1024", 1_000_000, 4, 1, cut=20),
    "one-run": baseline_cases("movielens", 10_000_000, 1, 1, cut=10),
    "long-runs": baseline_cases("movielens", 2_000_000, 64, 4, cut=20),
    "more": [Case(policy, "movielens", 50_000, 128, 16) for policy in numba_more.POLICIES],
    "late": [
        Case("thompson", "bernoulli:" + rates, horizon, 2048, 100, delay=delay, batch=batch)
        for rates, horizon in LATE_PROBLEMS
        for delay, batch in ((1000, 1), (0, 100), (0, 1000), (2000, 2500))
    ],
    "libraries": [
        Case(policy, COINS, 2_000, 4096, 10, peer)
        for peer in ("SMPyBandits", "MABWiser", "river")
        for policy in ("ucb1", "thompson")
    ],
}


@functools.cache
def numba_loop_for(policy: str) -> numba_loop.Loop:
    if policy in numba_loop.POLICIES:
        return numba_loop.compile_loop(*numba_loop.POLICIES[policy])
    return numba_more.compile_loop(*numba_more.POLICIES[policy])


def time_peer(case: Case, python: str) -> Timing:
    if case.delay or case.batch > 1:
        regrets, cost = numba_late.measure(
            case.arms, case.horizon, case.peer_runs, case.delay, case.batch
        )
    elif case.peer == "numba":
        found, cost = numba_loop.measure(
            numba_loop_for(case.policy), case.arms, case.horizon, case.peer_runs
        )
        regrets = [float(regret) for regret in found]
    else:
        script = str(Path(__file__).with_name("libraries.py"))
        work = [case.policy, case.arms.split(":")[1], str(case.horizon), str(case.peer_runs)]
        output = subprocess.check_output([python, script, case.peer, *work], text=True)
        *regrets, cost = map(float, output.splitlines()[-1].split())
    sd = statistics.stdev(regrets) if len(regrets) > 1 else 0.0
    return Timing(statistics.fmean(regrets), sd, len(regrets), cost)


def time_pullarm(case: Case, command: str, runs: int, threads: int) -> Timing:
    """The whole process's CPU time, start-up included."""
    options = {"arms": case.arms, "policy": case.policy, "horizon": case.horizon, "runs": runs}
    options |= {"delay": case.delay, "batch": case.batch}
    arguments = [f"--{name}={value}" for name, value in options.items()]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(
        [command, "simulate", *arguments, f"--threads={threads}", "--format=csv"],
        text=True,
        stderr=subprocess.DEVNULL,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    row = next(csv.DictReader(output.splitlines()))
    sd = float(row["regret_sd"] or 0)
    return Timing(float(row["regret"]), sd, runs, 1e9 * seconds / case.horizon / runs)


def agree(a: Timing, b: Timing) -> bool:
    return abs(a.regret - b.regret) <= 4 * max(a.sd, b.sd) * math.sqrt(1 / a.runs + 1 / b.runs)


def write_group(name: str, rows: list[tuple[Case, Timing, Timing]], folder: Path) -> None:
    lines = ["| policy | peer | its ns | pullarm's ns | speed-up |", "|---|---|--:|--:|--:|"]
    ratios = [peer.nanoseconds / ours.nanoseconds for _, ours, peer in rows]
    for (case, ours, peer), ratio in zip(rows, ratios, strict=True):
        figures = f"{peer.nanoseconds:,.0f} | {ours.nanoseconds:,.1f} | {ratio:,.1f}"
        lines.append(f"| {case.label()} | {case.peer} | {figures} |")
    lines.append(f"| geometric mean | | | | {statistics.geometric_mean(ratios):,.1f} |")
    (folder / f"{name}.md").write_text("\n".join(lines) + "\n")
    print(name, *lines, "", sep="\n", flush=True)


def write_summary(ratios: dict[str, dict[str, float]], folder: Path) -> None:
    """The baseline's policies down, and the groups that have them across."""
    groups = [name for name in ratios if list(ratios[name]) == list(numba_loop.POLICIES)]
    if not groups:
        return
    rows = {name: [ratios[group][name] for group in groups] for name in numba_loop.POLICIES}
    means = [statistics.geometric_mean(ratios[group].values()) for group in groups]
    lines = ["| policy | " + " | ".join(groups) + " |", "|---|" + "--:|" * len(groups)]
    for name, row in {**rows, "geometric mean": means}.items():
        lines.append(f"| {name} | " + " | ".join(f"{ratio:.1f}" for ratio in row) + " |")
    (folder / "summary.md").write_text("\n".join(lines) + "\n")
    data = "".join(f"{name} {' '.join(map(str, row))}\n" for name, row in rows.items())
    plots = ", ".join(
        f"$data using 0:{i + 2}:xtic(1) with points pt {i + 4} lc {COLOURS[i]} title '{group}'"
        for i, group in enumerate(groups)
    )
    script = (
        "set terminal svg size 800,500 font 'sans,13' noenhanced background 'white'\n"
        "set output 'speed_up.svg'\nset logscale y\nset grid\nset key below height 1\n"
        "set xtics rotate by -30\nset offsets 0.5, 0.5\nset xlabel 'policy'\n"
        f"set ylabel 'speed-up over the numba loop, one core'\n$data << END\n{data}END\n"
        f"plot {plots}\n"
    )
    subprocess.run(["gnuplot"], input=script, text=True, cwd=folder, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--output", type=Path, default=Path("output/peers"))
    parser.add_argument("--pullarm", required=True)
    parser.add_argument("--libraries-python", required=True)
    arguments = parser.parse_args()
    if not set(arguments.groups) <= set(GROUPS):
        parser.error(f"each group must be one of {', '.join(GROUPS)}")
    arguments.output.mkdir(parents=True, exist_ok=True)
    ratios, status = {}, 0
    for name in arguments.groups or GROUPS:
        rows = []
        for case in GROUPS[name]:
            peer = time_peer(case, arguments.libraries_python)
            ours = time_pullarm(case, arguments.pullarm, case.runs, 1)
            # A few runs are what is timed, but miss the tail of regret that it is judged by.
            many = ours if case.runs >= 32 else time_pullarm(case, arguments.pullarm, 32, 0)
            if agree(many, peer):
                rows.append((case, ours, peer))
            else:
                print(f"The regrets differ: {case}: {many} against {peer}", file=sys.stderr)
                status = 1
        if rows:
            write_group(name, rows, arguments.output)
        ratios[name] = {c.policy: peer.nanoseconds / ours.nanoseconds for c, ours, peer in rows}
    write_summary(ratios, arguments.output)
    return status


if __name__ == "__main__":
    sys.exit(main())
