#!/bin/sh
# Usage: scripts/check_includes.sh FILE...   (paths from the project's root)
# Checks that includes point one way:
#   cli | library -> report -> questions -> measure -> prepare -> scenario   (in app/)
#   -> workloads | policies | models -> sim -> base
set -eu

awk '
BEGIN {
    rank["base"] = 1
    rank["sim"] = 2
    rank["workloads"] = rank["policies"] = rank["models"] = 3
    rank["app/scenario"] = 4
    rank["app/prepare"] = 5
    rank["app/measure"] = 6
    rank["app/questions"] = 7
    rank["app/report"] = 8
    rank["app/cli"] = rank["app/library"] = 9
    rank["include"] = rank["batchlab"] = rank["batchlab.h"] = -1
    rank["tests"] = rank["examples"] = 10
}

function layer(path, parts) {
    split(path, parts, "/")
    if ((parts[1] "/" parts[2]) in rank)
        return parts[1] "/" parts[2]
    return parts[1] in rank ? parts[1] : ""
}

function complain(message) {
    printf "%s:%d: %s\n", FILENAME, FNR, message
    status = 1
}

/^[ \t]*#[ \t]*include/ {
    split($0, pieces, /["<>]/)
    from = layer(FILENAME)
    to = layer(pieces[2])
    if (from == "")
        complain("this folder has no place in scripts/check_includes.sh")
    else if (pieces[2] ~ /\.\./ || (to == "" && /include[ \t]*"/ && from != "examples"))
        complain("name " pieces[2] " by its path from the root of the project")
    else if (to != "" && to != from && rank[to] >= 0 && rank[to] >= rank[from])
        complain(from " may not include " to)
}

END { exit status }
' "$@"
