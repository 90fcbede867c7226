#!/usr/bin/env bash
# watches_all.sh NM LIBRARY PROGRAM
# The program must define every function of MPI that the library calls.
set -euo pipefail
export LC_ALL=C
functions() { "$1" -D "$2" "$3" | grep -oE '\bMPI_\w+' | sort; }
called=$(functions "$1" --undefined-only "$2")
missed=$(comm -23 - <(functions "$1" --defined-only "$3") <<<"$called")
[[ -z $missed ]] || { printf 'threads.cpp does not watch:\n%s\n' "$missed" && exit 1; }
