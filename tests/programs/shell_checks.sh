# Sourced by the script tests, whose first argument is the folder of built programs. They run in a
# scratch folder.
# shellcheck shell=bash
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
bin=$1
PATH=$bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# usage: expect_error STATUS WORDS COMMAND...    The words must be on exactly one line.
expect_error() {
  local status=0
  "${@:3}" >out 2>err || status=$?
  [[ $status == "$1" && $(grep -cF -- "$2" err) == 1 ]] ||
    fail "expected status $1 and '$2' from ${*:3}; got $status and: $(cat err)"
}

# Waits until a file has more than this many bytes, or the process has ended.
await_growth() {
  while (($(stat -c %s "$1" 2>/dev/null || echo 0) <= $2)) && kill -0 "$3" 2>/dev/null; do sleep 0.01; done
}

# Open MPI on this machine alone, as any user, with more ranks than cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
  OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_plm_rsh_agent=false
