#!/usr/bin/env bash
# usage: must_not_compile.sh COMPILER [FLAGS]
set -euo pipefail
source=$(dirname "${BASH_SOURCE[0]}")/must_not_compile.cpp
status=0
"$@" -std=c++20 -fsyntax-only "$source"
while read -r mistake words; do
  first=$("$@" -std=c++20 -DPULLARM_BUILTIN -fsyntax-only -Wfatal-errors "-D$mistake" "$source" 2>&1 |
    grep -v -e '^In file included' -e '^ *from ' -e '^ *[0-9]* | ' | head -n 8 | grep -m 1 'error:' || true)
  [[ $first == *"$words"* ]] && continue
  echo "$mistake: expected '$words' in the first lines; got '$first'"
  status=1
done < <(sed -nE 's|^#(el)?if defined\((\w+)\) +// (.*)|\2 \3|p' "$source")
for flag in -ffast-math -Ofast -ffinite-math-only; do
  [[ $("$@" -std=c++20 -E $flag "$source" 2>&1 >/dev/null || true) == *'add -fno-fast-math'* ]] && continue
  echo "$flag was not refused"
  status=1
done
exit "$status"
