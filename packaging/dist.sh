#!/bin/bash
# Usage: packaging/dist.sh TARBALL GPL_TEXT FILE...
# Run by `make dist`. The tarball holds the files, and the GPL's text as COPYING.
set -euo pipefail

tarball=$1 gpl_text=$2
shift 2
if ! grep -qs 'Version 3, 29 June 2007' "$gpl_text" ||
    ! grep -q '^ *GNU GENERAL PUBLIC LICENSE' "$gpl_text"; then
    echo "The tarball must carry version 3 of the GPL, and '$gpl_text' is missing or is not that." >&2
    echo "Name a copy of https://www.gnu.org/licenses/gpl-3.0.txt: make dist GPL_TEXT=FILE" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
install -m 644 "$gpl_text" "$work/COPYING"
mkdir -p "$(dirname "$tarball")"
tar -czf "$tarball" --sort=name --owner=0 --group=0 --numeric-owner \
    --transform="s,^,$(basename "$tarball" .tar.gz)/,S" --exclude=build --exclude=__pycache__ \
    --exclude=.mypy_cache --exclude='*.egg-info' "$@" -C "$work" COPYING
