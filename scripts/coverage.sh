#!/bin/sh
# Usage: scripts/coverage.sh BUILD
# Prints the share of each folder's lines that the tests run, and fails if one is too low. The real
# logs are left out, so that the figures are the same for everyone.
set -eu
build=$1
least=90

mkdir -p "$build"
find "$build" -name '*.gcda' -delete
# gcov's own allocations must not be made to fail.
ALLOCATIONS=0 ${MAKE:-make} test BUILD="$build" CC=gcc BATCHLAB_DATA="$build/no-data" \
    CFLAGS='-Og -g --coverage -fprofile-update=atomic -DBL_ASSERTIONS'
gcovr --exclude tests/ --json "$build/lines.json" "$build/obj"

status=0
for folder in base sim policies models workloads; do
    gcovr --add-tracefile "$build/lines.json" --filter "$folder/" --fail-under-line $least \
        --output "$build/$folder.txt" || status=1
    awk -v folder="$folder/" '$1 == "TOTAL" { printf "%-11s %5.1f%% of %d lines\n", folder, 100 * $3 / $2, $2 }' \
        "$build/$folder.txt"
done
echo "The lines that no test ran are listed in $build/*.txt."
[ $status -eq 0 ] || echo "Each folder needs $least%." >&2
exit $status
