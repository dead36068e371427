#!/bin/bash
# Usage: scripts/unpack_libraries.sh PREFIX
# Puts cJSON, libcsv and Random123, which environment.yml lacks, in PREFIX/include and PREFIX/lib.
# They come from this Debian system's own package sources; root is not needed.
set -euo pipefail

if (($# != 1)) || [ -z "$1" ]; then
    echo "Usage: $0 PREFIX" >&2
    exit 2
fi
prefix=$(realpath -m -- "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

apt-get download -qq libcjson1 libcjson-dev libcsv3 libcsv-dev librandom123-dev
for package in *.deb; do
    dpkg-deb -x "$package" root
done
mkdir -p "$prefix/include" "$prefix/lib"
cp -R root/usr/include/. "$prefix/include"
find root -name 'lib*.so*' -exec cp -P -t "$prefix/lib" {} +
