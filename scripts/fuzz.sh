#!/bin/bash
# Usage: [ONLY=REGEX] [FUZZ_SECONDS=300] scripts/fuzz.sh [LIBFUZZER_OPTION...]
# Builds the targets in tests/fuzz/targets with clang and runs each in turn. Logs, the growing
# corpora and inputs that failed stay in build/fuzz. FUZZ_SECONDS=0 runs only the inputs so far.
set -euo pipefail

cd "$(dirname "$0")/.."
build=${BUILD:-build}/fuzz
sanitizers=address,undefined,float-cast-overflow
flags="-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=fuzzer-no-link,$sanitizers"
# Tracing comparisons of integers, like the entropic schedule below, would take a third of the time.
flags+=" -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp -DBL_ASSERTIONS"
seconds=${FUZZ_SECONDS:-300}
length=-max_total_time=$seconds
((seconds)) || length=-runs=0

mapfile -t targets < <(basename -s .c tests/fuzz/targets/*.c | grep -E "${ONLY:-}")
((${#targets[@]})) || { echo "no fuzz target matches '$ONLY'" >&2; exit 2; }
MAKEFLAGS='' make -s -j"$(nproc)" CC=clang BUILD="$build" CFLAGS="$flags" \
    "${targets[@]/#/$build/fuzz-}"

build=$(realpath "$build")
TMPDIR=$(mktemp -d)
export TMPDIR UBSAN_OPTIONS=print_stacktrace=1
trap 'rm -rf "$TMPDIR"' EXIT
TIMEFORMAT='%1R s, of which %1U + %1S s on the processor'
status=0
for target in "${targets[@]}"; do
    log=$build/$target.log
    mkdir -p "$build/corpus/$target" "$build/findings"
    echo "$target"
    if ! time "$build/fuzz-$target" "$length" -timeout=60 -max_len=4096 \
        -entropic=0 -print_final_stats=1 \
        -dict=tests/fuzz/words.dict -artifact_prefix="$build/findings/$target-" \
        "$@" "$build/corpus/$target" "$PWD/tests/fuzz/seeds/$target" >"$log" 2>&1; then
        grep -E 'runtime error|^SUMMARY|Test unit written' "$log" || true
        echo "$target failed; see $log" >&2
        status=1
    fi
    sed -n 's/^stat::number_of_executed_units: *\(.*\)/\1 inputs/p' "$log"
done
exit "$status"
