#!/bin/sh
# Usage: scripts/embed.sh FILE...
# Prints the C source of the table that base/asset.h declares.
set -eu

echo '#include "base/asset.h"'
number=0
for file; do
    number=$((number + 1))
    bytes=$(od -An -v -tx1 "$file")
    printf '\nstatic const unsigned char file%d[] = {\n' "$number"
    printf '%s\n' "$bytes" | sed 's/[0-9a-f][0-9a-f]/0x&,/g'
    echo ' 0};'
done

printf '\nconst bl_asset_file bl_asset_files[] = {\n'
number=0
for file; do
    number=$((number + 1))
    printf '    {"%s", (const char *)file%d, sizeof file%d - 1},\n' "$file" "$number" "$number"
done
printf '    {NULL, NULL, 0},\n};\n'
