"""The built-in MovieLens counts, read from the header so that peers play the same arms."""
import re
from pathlib import Path


def movielens_counts() -> list[list[float]]:
    header = Path(__file__).resolve().parents[2] / "include/pullarm/arms/movielens.hpp"
    rows = re.findall(r'", \{([0-9, ]+)\}', header.read_text())
    return [[float(count) for count in row.split(",")] for row in rows]
