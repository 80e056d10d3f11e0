#!/usr/bin/env bash
# Work past a limit or past memory is refused at once, and output that cannot be written is noticed.
source "$(dirname "${BASH_SOURCE[0]}")/shell_checks.sh"

# Unrefused, most of these would run for hours; CPU time is the guard, not a measurement.
ulimit -t 60
ucb=(pullarm simulate --policy ucb1 --arms)
expect_error 2 'from 1 to 10000000' "${ucb[@]}" random-bernoulli:10000001 --horizon 10
expect_error 2 '--horizon must be' "${ucb[@]}" movielens --horizon 1000000000001
expect_error 2 '--runs must be' "${ucb[@]}" movielens --horizon 10 --runs 100000001
expect_error 2 'cells' pullarm sweep --arms movielens --horizon 10 --policy 'wa-ucb1:alpha=0..1/0.001,m=1..2/0.001'
expect_error 2 '--delay must be' "${ucb[@]}" movielens --horizon 10 --delay 100000001
head -c 17000000 /dev/zero | tr '\0' x >long.csv
expect_error 2 'long.csv' "${ucb[@]}" long.csv --horizon 10
# Each arm's pulls in each cell come to 800 GB.
expect_error 1 'out of memory' pullarm sweep --arms random-bernoulli:10000000 --horizon 1e8 \
  --policy 'ucb1:scale=0.0001..1/0.0001'

in_little_memory() (
  ulimit -v 400000
  "$@"
)
expect_error 1 'out of memory' in_little_memory "${ucb[@]}" movielens --horizon 1e6 --runs 1e8
expect_error 1 'out of memory' in_little_memory "${ucb[@]}" random-bernoulli:5000000 --horizon 1e8
expect_error 1 'out of memory' in_little_memory pullarm simulate --policy ucb1:window=1e7 --arms movielens --horizon 1e8
expect_error 1 'out of memory' in_little_memory "${ucb[@]}" movielens --horizon 1e9 --delay 1e7
"${ucb[@]}" movielens --horizon 100 --runs 1000 >expected
in_little_memory "${ucb[@]}" movielens --horizon 100 --runs 1000 --threads 200 | cmp expected -

to_full_disk() { "$@" >/dev/full; }
expect_error 1 'cannot write' to_full_disk "${ucb[@]}" movielens --horizon 10
expect_error 1 'cannot write' to_full_disk pullarm --help
expect_error 1 'cannot write' "${ucb[@]}" movielens --horizon 10 --per-run /dev/full

{ env --default-signal=PIPE pullarm arms --arms random-bernoulli:100000 2>err || echo $? >status; } | head -n 1 >out
[[ $(cat status) == 141 && ! -s err ]] || fail "a closed pipe gave status $(cat status) and: $(cat err)"
