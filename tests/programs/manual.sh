#!/usr/bin/env bash
# The manual's programs are the examples' own text, its links lead somewhere, and its pullarm
# commands run, on made-up files in the layouts of the data sets that they name.
source "$(dirname "${BASH_SOURCE[0]}")/shell_checks.sh"
pages=("$root/README.md" "$root"/docs/*.md)

"$root/docs/insert_examples" --check
for page in "${pages[@]}"; do
  for link in $(grep -oP '\]\(\K[\w./-]+\.\w+(?=[)#])' "$page"); do
    [[ -e $(dirname "$page")/$link ]] || fail "$page links to $link"
  done
done
for name in $(grep -ohP 'examples/run \K[a-z_]+' "${pages[@]}"); do
  compgen -G "$root/examples/$name*" >/dev/null || compgen -G "$root/examples/manual/$name.*" >/dev/null ||
    fail "there is no example $name"
done

mkdir ml-1m ml-latest-small
printf '1::A (1990)::War|Drama\n2::B (1991)::Drama\n' >ml-1m/movies.dat
printf '1::1::4::0\n1::2::2::0\n2::1::5::0\n' >ml-1m/ratings.dat
printf 'movieId,title,genres\n1,A,War|Drama\n2,B,Drama\n' >ml-latest-small/movies.csv
printf 'userId,movieId,rating,timestamp\n1,1,4.5,0\n1,2,2,0\n2,1,5,0\n' >ml-latest-small/ratings.csv
printf 'rank,funny,somewhat_funny,unfunny,caption\n1,9,2,4,One\n2,3,5,8,Two\n' |
  tee 512_summary_LilUCB.csv >651_summary_KLUCB.csv
printf 'variant,clicks,views\nA,30,1000\nB,45,1000\n' >ab_test.csv
printf 'day,variant,clicks,views\n1,A,30,1000\n1,B,45,1000\n2,A,9,500\n2,B,40,1500\n' >by_day.csv
{
  echo clickability_test_id,headline,impressions,clicks
  printf '546d88fb84ad38b2ce000024,%s\n' One,3000,150 Two,3000,120
  printf '52202822fd8d6cc571001af7,%s\n' One,2000,70 Two,2000,50
} >upworthy_exploratory_750_tests.csv
printf 'user,j1,j2\nu1,-7.5,\nu2,3.25,8\nu3,1,4.5\n' >jester_1500_users.csv
printf '1,-7.5,99\n2,3.25,8\n2,1,4.5\n' >jester-data-3_150_users.csv
awk 'BEGIN { print "item_id,click,propensity_score,user_feature_0"
  for (i = 0; i < 600; ++i) print i % 2 "," (i % 7 == 0) ",0.5,u" i % 3 }' | tee bts_men.csv >random_men.csv
awk 'BEGIN { print "lettr,width,height"; for (i = 0; i < 60; ++i) print (i % 3 ? "I" : "M") "," i % 3 "," i % 7 }' >letter.csv
"$bin/live_contexts" >/dev/null

ran=0
while read -r line; do
  if [[ $line == mpirun* && ! -x $bin/failing_rank ]]; then continue; fi
  if ! bash -c "${line#examples/run }" >out 2>err </dev/null; then
    [[ $line == *'--device cuda'* ]] && grep -q 'no CUDA' err && continue
    fail "$line: $(cat err)"
  fi
  [[ -s out ]] || fail "$line printed nothing"
  ran=$((ran + 1))
done < <(awk '/^```/ { inside = /^```sh/; next } inside && /^(examples\/run pullarm|pullarm|mpirun -n . pullarm) /' "${pages[@]}")
((ran > 10)) || fail "only $ran commands were found"
