#!/usr/bin/env bash
# symbols.sh [--update] NM LIBRARY
# Holds what a library exports to its list in symbols/. --update adds new symbols to the list. It never takes
# one off, since some program may need it.
set -euo pipefail
export LC_ALL=C
update=false
if [[ $1 == --update ]]; then update=true && shift; fi
name=$(basename "$2")
list=$(dirname "$0")/symbols/${name%%.*}.txt
exported=$("$1" -D --defined-only "$2" | awk '$2 != "A" { print $3 }' | sort)

# A program that asks for no version is given the default one.
lost=$(comm -23 "$list" <({ echo "$exported" && cut -d@ -f1 <<<"$exported"; } | sort -u))
[[ -z $lost ]] || { printf '%s no longer exports:\n%s\n' "$name" "$lost" && exit 1; }
if $update; then
  echo "$exported" >"$list"
else
  added=$(comm -13 "$list" - <<<"$exported")
  [[ -z $added ]] || { printf '%s exports what its list lacks:\n%s\n' "$name" "$added" && exit 1; }
fi
