#!/usr/bin/env bash
# The command and the library under 1, 2 and 3 ranks.
source "$(dirname "${BASH_SOURCE[0]}")/shell_checks.sh"
[[ -x $bin/failing_rank && -x ${2:-} ]] || exit 77
mpirun=$2
# Open MPI does not free all that it allocates.
export ASAN_OPTIONS=detect_leaks=0

sweep=(pullarm sweep --arms random-ratings:5 --policy 'ucb1:scale=0.2..1/0.2' --policy thompson
  --horizon '300,3000' --runs 501 --confirm 77 --format json)
"${sweep[@]}" --per-run runs >expected
mv runs expected_runs
for ranks in 1 2 3; do
  "$mpirun" -n $ranks "${sweep[@]}" --per-run runs >got
  cmp expected got && cmp expected_runs runs
done

sweep+=(--checkpoint shared)
sweep=("${sweep[@]/json/csv}")
"$mpirun" -n 2 "${sweep[@]}" --threads 2 >expected
for ranks in 3 1; do
  truncate -s $(($(stat -c %s shared) / 2)) shared
  "$mpirun" -n $ranks "${sweep[@]}" >got 2>err
  grep -q 'carrying on' err || fail "$ranks ranks did not resume"
  cmp expected got
done

identify=(pullarm identify --arms random-bernoulli:4 --tolerance 0.05 --runs 301 --batch 10 --format json)
"${identify[@]}" >expected
"$mpirun" -n 3 "${identify[@]}" >got
cmp expected got

small=(pullarm simulate --policy ucb1 --horizon 100 --arms)
expect_error 2 'probability must be' "$mpirun" -n 3 "${small[@]}" bernoulli:2
expect_error 2 'rank 1: --arms' "$mpirun" -n 1 "${small[@]}" movielens : -n 1 "${small[@]}" absent.csv
expect_error 2 'other arguments or data' "$mpirun" -n 1 "${small[@]}" bernoulli:0.1 : -n 1 "${small[@]}" bernoulli:0.2
expect_error 2 'is from other arguments' "$mpirun" -n 2 "${small[@]}" movielens --checkpoint shared

printf 'arm,0,1\na,3,4\n' | "$mpirun" -n 2 pullarm arms --arms - --format csv >got
[[ $(wc -l <got) == 2 ]] || fail "pullarm arms printed: $(cat got)"

# Left alone, the other ranks would play for days.
expect_error 3 'rank 2: the coin rolled away' "$mpirun" -n 3 failing_rank throws
expect_error 3 'rank 1 has left' "$mpirun" -n 2 failing_rank leaves

"$mpirun" -n 2 mpi_lifetime twice
expect_error 0 'after MPI_Finalize' "$mpirun" -n 2 mpi_lifetime own
# What MPICH's launcher sets means nothing to Open MPI.
if [[ $("$mpirun" --version) == *Open* ]]; then
  expect_error 1 'another MPI' env PMI_SIZE=2 PMI_RANK=1 OMPI_MCA_ess_singleton_isolated=1 "${small[@]}" movielens
fi

on_ranks >expected
rm study.checkpoint
"$mpirun" -n 3 on_ranks >got
cmp expected got
