#!/bin/sh
# Runs a study as a job array under PBS Professional or OpenPBS, and then merges the shards.
#
#     pbs-array.sh STUDY.json DIR SHARDS [QSUB_OPTION...]
#     pbs-array.sh purchase.json results 9 -q short -l walltime=1:00:00
#
# BATCHLAB names the program. It, the study and DIR must be on a file system that the nodes share.
# Submitting again makes only the runs that are missing.
set -eu

if [ $# -lt 3 ] || ! [ "$3" -ge 2 ] 2>/dev/null; then
    echo "usage: $0 STUDY.json DIR SHARDS [QSUB_OPTION...], with at least 2 shards" >&2
    exit 2
fi
study=$1 out=$2 shards=$3
shift 3
program=${BATCHLAB:-batchlab}

# A bad study is refused here, not after a wait in the queue.
"$program" sweep "$study" --out "$out" --dry-run >/dev/null

# One word for the job's shell, whatever it holds.
quote() {
    printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

sweep="cd $(quote "$PWD") && exec $(quote "$(command -v "$program")") sweep $(quote "$study")"
sweep="$sweep --out $(quote "$out")"

array=$(printf '%s\n' "$sweep --threads \"\${NCPUS:-1}\" --shard \"\$PBS_ARRAY_INDEX/$shards\"" |
    qsub -N batchlab -S /bin/sh -j oe -r y -J "1-$shards" "$@")
merge=$(printf '%s\n' "$sweep --merge" |
    qsub -N batchlab-merge -S /bin/sh -j oe -W "depend=afterany:$array" "$@")
echo "Submitted the shards as $array and their merge as $merge."
