#!/usr/bin/env bash
# A GPU that the installed nvcc no longer knows leaves out the CUDA back end, and nothing else.
source "$(dirname "${BASH_SOURCE[0]}")/shell_checks.sh"
printf '#!/bin/sh\necho 2.0\n' >nvidia-smi
chmod +x nvidia-smi
PATH=$PWD:$PATH env -u CUDAARCHS cmake -S "$root" -B old -DPULLARM_COMMAND=ON -DPULLARM_MPI=OFF >out
grep -q 'no CUDA back end' out || fail "$(cat out)"
