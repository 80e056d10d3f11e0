"""Builds every mutant into one binary, where the variable MUTANT chooses which is in force."""
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

root, work, words = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
lines = (root / "tests/mutation/mutants.txt").read_text().splitlines()
mutants = [line.split("  |  ") for line in lines if line and not line.startswith("#")]

files = {path.relative_to(root): path.read_bytes()
         for name in ("include", "examples", "tests", "bench", ".cmake")
         for path in (root / name).rglob("*") if path.is_file()}
files[Path("CMakeLists.txt")] = (root / "CMakeLists.txt").read_bytes()
files[Path("mutant.hpp")] = b"""#include <cstdlib>
inline const int mutant = std::getenv("MUTANT") ? std::atoi(std::getenv("MUTANT")) : -1;
"""
presets = Path("include/pullarm/policies/presets.hpp")
files[presets] = files[presets].replace(b"inline constexpr", b"inline const")
for number, (header, sound, broken) in enumerate(mutants):
    path = Path("include/pullarm") / header
    code = files[path].decode().splitlines(keepends=True)
    places = [i for i, line in enumerate(code) if sound in line.split("//")[0]]
    if not places:
        sys.exit(f"{header} no longer has {sound}")
    switch = f"(::mutant != {number} ? ({sound}) : ({broken}))"
    code[places[0]] = code[places[0]].replace(sound, switch, 1)
    files[path] = "".join(code).encode()
for path, content in files.items():
    copy = work / "source" / path
    if not copy.exists() or copy.read_bytes() != content:
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)

options = ["DEVELOPER=ON", "CUDA=OFF", "MPI=OFF", "INSTALL=OFF"]
subprocess.run(["cmake", "-S", work / "source", "-B", work, "-G", "Ninja",
                f"-DCMAKE_CXX_FLAGS=-w -include {work}/source/mutant.hpp",
                *(f"-DPULLARM_{option}" for option in options)], check=True, stdout=sys.stderr)
subprocess.run(["cmake", "--build", work, "-j", str(os.cpu_count()), "--target", "unit_tests"],
               check=True, stdout=sys.stderr)

# The tests that are likeliest to notice go first, since a mutant's run ends at its first failure.
FIRST = {"policies": "*formulas*", "random": "*random_test*,*arms_test*", "numeric": "*random_test*",
         "statistics": "*agent_interval*,*resample*,*late_test*",
         "arms": "*worked*,*resample*,*/arms_test*,*changing*,*pull_variants*", "replay": "*worked*,*replay*",
         "online": "*agent_outstanding*,*/agent_test*,*agent_merge*,*agent_file*,*agent_ledger*",
         "engine": "*agent_outstanding*,*late_test*,*engine*,*promises*,*formulas*,*/agent_test*,*many_arms*,*changing*",
         "io": "*table*,*groups*,*replay*,*movielens*",
         "simulation": "*worked*,*late_test*,*groups*,*device*,*result_test*,*sweep*,*changing*,*own_policy*",
         "core": "*result_test*,*formulas*,*changing*"}


def failing_test(number, first):
    for only in (f"--source-file={first}", f"--source-file-exclude={first}"):
        try:
            done = subprocess.run([work / "bin/unit_tests", only, "--abort-after=1"], text=True,
                                  errors="replace", capture_output=True, timeout=900,
                                  env={**os.environ, "MUTANT": str(number)})
        except subprocess.TimeoutExpired:
            return "a time limit"
        if done.returncode != 0:
            return done.stdout.partition("TEST CASE:")[2].strip().partition("\n")[0] or "a crash"
    return None


def survives(number):
    header, sound, broken = mutants[number]
    test = failing_test(number, FIRST[header.split("/")[0]])
    print(f"{header}: {sound} -> {broken}:", f"caught by: {test}" if test else "SURVIVED", flush=True)
    return test is None


if test := failing_test(-1, "*formulas*"):
    sys.exit(f"with no mutant, this fails: {test}")
chosen = [number for number, mutant in enumerate(mutants)
          if any(part in " ".join(mutant) for part in words.split(";"))]
with ThreadPoolExecutor(os.cpu_count()) as pool:
    survivors = sum(pool.map(survives, chosen))
print(f"{survivors} of {len(chosen)} mutants survived")
sys.exit(survivors > 0)
