#!/usr/bin/env bash
# A sweep that is killed, interrupted or out of disk carries on to the same output.
source "$(dirname "${BASH_SOURCE[0]}")/shell_checks.sh"

sweep=(pullarm sweep --arms movielens --policy 'qu-wa-aoucb:alpha=0.2..0.8/0.2,m=1|2' --policy auto
  --horizon '1000,4000' --runs 700 --confirm 300 --at '500,4000' --format csv)
"${sweep[@]}" --per-run expected_runs >expected 2>/dev/null
"${sweep[@]}" --checkpoint whole >got 2>/dev/null
cmp expected got
size=$(stat -c %s whole)

finish() {
  "${sweep[@]}" --checkpoint "$1" --per-run runs >got 2>err
  grep -q 'carrying on' err || fail "nothing was kept in $1"
  cmp expected got && cmp expected_runs runs
}

RANDOM=1
kills=0
for step in 0 1 2 3 4 5 6 7; do
  "${sweep[@]}" --checkpoint killed --threads $((1 + step % 3)) >/dev/null 2>&1 &
  await_growth killed $((size * (step * 1000 + RANDOM % 1000) / 10000)) $!
  kill -KILL $! 2>/dev/null || true
  wait $! 2>/dev/null || kills=$((kills + 1))
done
((kills > 0)) || fail "no run lived long enough to be killed"
finish killed

# Each of these runs takes many seconds, so only a prompt stop ends it before timeout's kill.
status=0
timeout --preserve-status -s INT -k 5 1 env --default-signal=INT pullarm simulate --arms movielens \
  --policy bayes-ucb --horizon 1e9 --checkpoint slow || status=$?
((status == 130)) || fail "Ctrl-C gave status $status"

env --default-signal=INT "${sweep[@]}" --checkpoint interrupted --threads 1 >/dev/null 2>&1 &
await_growth interrupted $((size / 10)) $!
kill -INT $! 2>/dev/null || true
wait $! || true
finish interrupted

# A limit on file size fails a write part-way, as a full disk does.
with_small_disk() (
  trap '' XFSZ
  ulimit -f $((size / 3 / 1024))
  "$@"
)
expect_error 1 'cannot write full' with_small_disk "${sweep[@]}" --checkpoint full
finish full
if grep -q 'unfinished' err; then fail "the full disk left half a record"; fi
