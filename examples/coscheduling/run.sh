#!/bin/sh
# One replay of separate partitions, and six of co-scheduled nodes; see docs/reference/coscheduling.md.
# BATCHLAB names the program and JOBS sizes the workload. Arguments are passed to every run.
set -eu

here=$(dirname "$0")
workload=mixed:jobs=${JOBS:-40000},load=0.7,cpu-nodes=24
workload=$workload,gpu-nodes=64,gpu-cores=72,gpu-memory=480GiB,gpus=1,gpu-job-share=0.11

# The runs have the same notes, so each is shown once.
show_once() {
    awk 'function flush() { if (!seen[note]++) printf "%s", note; note = "" }
         /^[^ ]/ { flush() }
         { note = note $0 "\n" }
         END { flush() }' "$1"
}
messages=$(mktemp)
trap 'show_once "$messages" >&2; rm -f "$messages"' EXIT

# row MACHINE ISOLATION OPT_OUT [OPTION...]
row() {
    machine=$1 isolation=$2 opt_out=$3
    shift 3
    result=$("${BATCHLAB:-batchlab}" run --generator "$workload" --machine "$here/$machine.json" \
        --policy easy --interference "contention:isolation=$isolation" --opt-out "$opt_out" \
        --format csv "$@" 2>>"$messages")
    printf '| %s | %s | %s ' "$machine" "$isolation" "$opt_out"
    printf '%s\n' "$result" | awk -F, '
        function figure(name) { return $column[name] }
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        NR == 2 {
            printf "| %.0f min | %.2f | %.2f | %.2f | %.1f |\n", figure("wait.mean") / 60,
                figure("sharing.gpu.slowdown.mean"), figure("sharing.cpu.slowdown.mean"),
                figure("sharing.throughput"), figure("energy.kwh") / 1000
        }'
}

echo '| Machine | Isolation | Opt-out | Mean wait | GPU slowdown | CPU slowdown | Throughput | MWh |'
echo '|---|---|---|---|---|---|---|---|'
row separate none 0 "$@"
for level in none all; do
    for share in 0 0.1 0.3; do
        row coscheduled "$level" "$share" "$@"
    done
done
