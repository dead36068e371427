#!/bin/bash
# Usage: scripts/lint.sh [FILE...]
# Checks the given files, or the whole tree. Every check runs even if an earlier one fails.
set -uo pipefail

root=$(realpath "$(dirname "$0")/..")
if (($#)); then
    files=$(realpath -e --relative-to="$root" -- "$@" | sort -u) || exit 2
    cd "$root" || exit
else
    cd "$root" || exit
    files=$(find . \( -name .git -o -path './build*' -o -name '*venv' \) -type d -prune \
        -o -type f -printf '%P\n' | sort)
fi
# The headers of earlier releases stay as they were published.
files=$(grep -v '^tests/abi/' <<<"$files")
scripts/packages.sh check build test lint || exit
build=${BUILD:-build}/lint
jobs=$(nproc)
failed=()

# check NAME PATTERN COMMAND...: runs COMMAND on the files that match the Perl-style PATTERN.
check() {
    local name=$1 pattern=$2 chosen
    shift 2
    mapfile -t chosen < <(grep -P "$pattern" <<<"$files")
    ((${#chosen[@]})) || return 0
    echo "  $name (${#chosen[@]} files)"
    "$@" "${chosen[@]}" || failed+=("$name")
}

tidy() {
    local options
    read -ra options < <(pkg-config --cflags glib-2.0 | sed -E 's/(^| )-I/\1-isystem/g')
    options+=(-std=c11 -I. -Iinclude -D_GNU_SOURCE)
    printf '%s\0' "$@" |
        xargs -0 -P "$jobs" -I{} clang-tidy --quiet {} -- "${options[@]}" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# compile COMPILER FLAGS FILE...
compile() {
    local compiler=$1 flags=$2 folder=$build/$1
    shift 2
    local objects=("${@/%.c/.o}")
    MAKEFLAGS='' make -s -k -j"$jobs" V=1 CC="$compiler" CFLAGS="$flags -Werror" BUILD="$folder" \
        "${objects[@]/#/$folder/obj/}"
}

# Reads the objects that the check with clang leaves: unoptimised, they keep every call.
circles() {
    "${PYTHON:-python3}" -B scripts/check_circles.py "$build/clang/obj" "$@"
}

# A page runs its scripts as one, so a name that two of them declare is an error too.
javascript() {
    local script
    for script; do
        node --check "$script" || return
    done
    cat "$@" | node --check
}

source='^(?!tests/).*'
check clang-format '\.[ch]$' clang-format --dry-run --Werror
check includes '\.[ch]$' scripts/check_includes.sh
check shellcheck '\.(sh|bash)$|^\.ci/run$' shellcheck
check javascript '\.js$' javascript
check flake8 '\.py$' flake8
check mypy "$source\.py$" mypy --strict --cache-dir "$build/mypy" --no-error-summary
# Some of gcc's warnings come only from its optimiser.
check gcc "$source\.c$" compile gcc -O2
# With these flags `make tsan` and `make compare-builds` reuse the objects.
check clang "$source\.c$" compile clang '-O0 -g1 -fsanitize=thread -DBL_ASSERTIONS'
check circles "$source\.[ch]$" circles
check clang-tidy '\.c$' tidy

if ((${#failed[@]})); then
    echo "lint failed: ${failed[*]}" >&2
    exit 1
fi
