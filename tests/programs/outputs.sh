#!/usr/bin/env bash
# No output destroys an input, another output or a stream, and what will fail does so before the work.
source "$(dirname "${BASH_SOURCE[0]}")/shell_checks.sh"
small=(pullarm simulate --policy ucb1 --horizon 20 --runs 2 --arms)
# It would take days.
endless=(timeout 60 pullarm simulate --arms movielens --policy ucb1 --horizon 1e12)

for name in /dev/stdout /dev/fd/1 app.log; do
  echo earlier >app.log
  "${small[@]}" movielens --per-run $name >>app.log
  [[ $(head -n 1 app.log) == earlier && $(<app.log) == *leader*policy,horizon* ]] || fail "$name: $(<app.log)"
done
echo earlier >app.log
{ "${small[@]}" movielens --per-run /dev/fd/3 >/dev/null && echo later >&3; } 3<>app.log
[[ $(<app.log) == earlier*policy,horizon*later ]] || fail "/dev/fd/3: $(<app.log)"

printf 'arm,0,1\nCaf\xe9,3,4\nb,1,1\n' >table.svg
cp table.svg original
mkdir films
printf '1::A (1990)::War\n' >films/movies.dat
printf '1::1::4::0\n' | gzip >films/ratings.dat.gz
ln -s table.svg link.svg
ln -s new.svg dangling.csv
expect_error 2 "than the arms'" "${small[@]}" films --per-run films/ratings.dat.gz
expect_error 2 "than the arms'" "${small[@]}" table.svg --plot link.svg
expect_error 2 'than standard input' "${small[@]}" - --per-run link.svg <table.svg
expect_error 2 "than --plot's" "${small[@]}" movielens --plot new.svg --per-run dangling.csv
expect_error 2 'than standard output' "${small[@]}" movielens --checkpoint out
cmp table.svg original
"${small[@]}" films >/dev/null

"${small[@]}" table.svg --policy $'fixed:arm=Caf\xe9' --plot new.svg >/dev/null
iconv -f UTF-8 -t UTF-8 new.svg >/dev/null || fail "the figure is not UTF-8"
"${small[@]}" bernoulli:0.5 --plot new.svg --log-y >/dev/null

chmod 640 new.svg
((EUID != 0)) || chown 4321:8765 new.svg
before=$(stat -c %u:%g:%a new.svg)
"${small[@]}" movielens --per-run dangling.csv >/dev/null
[[ -L dangling.csv && $(stat -c %u:%g:%a new.svg) == "$before" && $(<new.svg) == policy,* ]] ||
  fail "replacing a file changed it to $(stat -c %u:%g:%a new.svg)"

expect_error 2 '--confirm' "${endless[@]}" --confirm 1e8 --at 1,2,3
expect_error 1 'need gnuplot' timeout 60 env PATH=/nowhere "$bin/pullarm" "${endless[@]:3}" --plot a.svg
expect_error 2 'logarithmic' timeout 60 pullarm sweep --arms movielens --policy 'wa-ucb1:origin=-2|-1' \
  --horizon 1e12 --plot a.svg --log-x

# The superuser may write anywhere, unless it gives up that right.
ordinary=()
((EUID != 0)) || ordinary=(setpriv --bounding-set=-dac_override,-chown,-fowner)
"${ordinary[@]}" true 2>/dev/null || exit 0
mkdir locked
touch locked/runs.csv
chmod 555 locked
expect_error 2 'writable folder' "${ordinary[@]}" "${endless[@]}" --per-run locked/runs.csv
chmod 755 locked
chmod 666 new.svg
"${ordinary[@]}" "${small[@]}" movielens --per-run new.svg >/dev/null
[[ $(stat -c %u:%g new.svg) == "${before%:*}" ]] || fail "another's file changed hands"
