"""Times the contextual policies beside a numba loop and Vowpal Wabbit, on one core, and counts
their mistakes on labelled tables. Run it by bench/run contextual.
"""
import argparse
import csv
import io
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numba_linucb
import pandas as pd
from vowpalwabbit import Workspace

PROBLEMS = ((5, 8, 256), (10, 32, 32), (20, 128, 2))  # Arms, features and runs.
# Each table's label, its horizon, and the least share of mistakes that Vowpal Wabbit 9.11.9 makes
# under 16 settings, over three shuffles.
TABLES = {
    "mushroom": ("class", 8124, 0.0058),
    "shuttle": ("Class", 20_000, 0.0439),
    "adult": ("income", 20_000, 0.1543),
    "covertype": ("Cover_Type", 10_000, 0.3216),
    "letter": ("lettr", 20_000, 0.5426),
    "pendigits": ("digit", 10_992, 0.1485),
    "satimage": ("classes", 6435, 0.1894),
    "magic": ("class", 19_020, 0.208),
}
GREEDY = "--epsilon 0"
REGCB = "--regcbopt"


def simulate(pullarm: Path, arguments: list[str], horizon: int, runs: int) -> tuple[float, float]:
    """The mean regret, and the processor seconds that the command took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    sizes = ["--horizon", str(horizon), "--runs", str(runs), "--threads", "1", "--format", "csv"]
    done = subprocess.run(
        [pullarm, "simulate", *arguments, *sizes], capture_output=True, text=True, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return float(next(csv.DictReader(io.StringIO(done.stdout)))["regret"]), seconds


def our_timer(pullarm: Path, arguments: list[str], horizon: int, runs: int) -> Callable[[], float]:
    """Microseconds a round, less the command's start and its reading of the file."""
    start = min(simulate(pullarm, arguments, 1, 1)[1] for _ in range(3))
    return lambda: 1e6 * (simulate(pullarm, arguments, horizon, runs)[1] - start) / horizon / runs


def least_of_turns(timers: list[Callable[[], float]], turns: int) -> list[float]:
    """They take turns, so that a busy spell on the machine slows them alike."""
    figures = [[timer() for timer in timers] for _ in range(turns)]
    return [min(own) for own in zip(*figures, strict=True)]


def examples_of(path: Path, label: str, horizon: int) -> tuple[str, int]:
    """Shuffled rows in Vowpal Wabbit's form, with the features that pullarm makes, and the arms."""
    table = pd.read_csv(path, keep_default_na=False)
    arms, names = pd.factorize(table.pop(label))
    for name, column in table.select_dtypes("number").items():
        if not column.isin((0, 1)).all():
            table[name] = (column - column.mean()) / column.std(ddof=0)
    rows = pd.get_dummies(table, dtype=float).sample(horizon, random_state=1)
    lines = (
        f"{arms[row] + 1} | " + " ".join(f"{i}:{x:.6g}" for i, x in enumerate(values) if x != 0)
        for row, values in zip(rows.index, rows.to_numpy(), strict=True)
    )
    return "\n".join(lines) + "\n", len(names)


def wabbit_timer(examples: Path, arms: int, options: str, horizon: int) -> Callable[[], float]:
    """Its own loop, which reads a cache that the first call makes, less its start."""
    def seconds(source: str) -> float:
        start = time.process_time()
        Workspace(f"--cbify {arms} {options} --quiet {source}").finish()
        return time.process_time() - start

    cached = f"--data {examples} --cache_file {examples}.cache"
    seconds(cached)
    start = min(seconds("") for _ in range(3))
    return lambda: 1e6 * (seconds(cached) - start) / horizon


def markdown(header: list[str], rows: list[list[str]]) -> str:
    rule = "|---|" + "--:|" * (len(header) - 1)
    lines = ["| " + " | ".join(row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], rule, *lines[1:]]) + "\n"


def beside_numba(pullarm: Path, turns: int) -> str:
    rows = []
    for arms, features, runs in PROBLEMS:
        arguments = ["--arms", f"linear:{arms},{features}", "--policy", "linucb"]
        loop = numba_linucb.timer(arms, features, 10_000, max(1, runs // 16))
        ours, theirs = least_of_turns([our_timer(pullarm, arguments, 10_000, runs), loop], turns)
        rows.append([f"`{arguments[1]}`", f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}"])
    return markdown(["Arms", "`linucb`, µs", "numba, µs", "Speed-up"], rows)


def beside_wabbit(pullarm: Path, folder: Path, turns: int) -> tuple[str, str]:
    """A table of mistakes, and one of times."""
    mistakes, times, ratios = [], [], []
    for name, (label, horizon, best) in TABLES.items():
        path = next(folder.glob(f"{name}.csv*"))
        source = ["--arms", str(path), "--label-column", label, "--policy"]
        text, arms = examples_of(path, label, horizon)
        with tempfile.TemporaryDirectory() as scratch:
            examples = Path(scratch, "examples")
            examples.write_text(text)
            timers = [
                our_timer(pullarm, [*source, "linucb"], horizon, 32),
                wabbit_timer(examples, arms, GREEDY, horizon),
                our_timer(pullarm, [*source, "contextual-auto"], horizon, 4),
                wabbit_timer(examples, arms, REGCB, horizon),
            ]
            linucb, greedy, auto, regcb = least_of_turns(timers, turns)
        shares = [
            simulate(pullarm, [*source, policy], horizon, 20)[0] / horizon
            for policy in ("linucb:alpha=0.25", "contextual-auto")
        ]
        ratios.append((shares[1] / best, greedy / linucb, regcb / auto))
        percents = [f"{100 * share:.2f}" for share in (best, *shares)]
        mistakes.append([name, *percents, f"{ratios[-1][0]:.2f}"])
        figures = (linucb, greedy, greedy / linucb, auto, regcb, regcb / auto)
        times.append([name, *(f"{x:.2f}" for x in figures)])
    overall = [f"{statistics.geometric_mean(own):.2f}" for own in zip(*ratios, strict=True)]
    mistakes.append(["Geometric mean", "", "", "", overall[0]])
    times.append(["Geometric mean", "", "", overall[1], "", "", overall[2]])
    policies = ["Vowpal Wabbit's best", "`linucb:alpha=0.25`", "`contextual-auto`", "Ratio"]
    timed = ["`linucb`", "Greedy", "Speed-up", "`contextual-auto`", "`regcbopt`", "Speed-up"]
    return markdown(["Table", *policies], mistakes), markdown(["Table", *timed], times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pullarm", type=Path, required=True)
    parser.add_argument("--tables", type=Path, help="the folder of " + ", ".join(TABLES))
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--output", type=Path, default=Path("output/contextual"))
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    tables = {"numba": beside_numba(options.pullarm, options.turns)}
    if options.tables:
        tables["mistakes"], tables["times"] = beside_wabbit(
            options.pullarm, options.tables, options.turns
        )
    for name, text in tables.items():
        (options.output / f"{name}.md").write_text(text)
        print(text)


if __name__ == "__main__":
    main()
