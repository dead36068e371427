#!/bin/bash
# Installs from a clone, from the tarball and from the .deb, deletes the sources, and uses each
# installation as a newcomer would. The clone holds the last commit, not uncommitted changes.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
set -E
unset MAKEFLAGS BUILD PREFIX LIBDIR DESTDIR BATCHLAB_DATA LD_LIBRARY_PATH PYTHONPATH
export CFLAGS=-O0

compares_and_reports() {
    "$1/bin/batchlab" compare --first 2000 --report report.html >table.txt
    for policy in cons easy prio ga; do
        grep -q "^$policy " table.txt
    done
    grep -q '<svg' report.html
}

# shellcheck disable=SC2046 # pkg-config prints a list of words
builds_examples() {
    local examples=$1/share/doc/batchlab/examples source
    cc -O2 -shared -fPIC $(pkg-config --cflags batchlab) "$examples/plugin/easy.c" -o easy.so
    "$1/bin/batchlab" compare --first 2000 --policy easy --policy plugin:path=easy.so >plugin.txt
    for source in "$examples"/library/*.c; do
        cc "$source" $(pkg-config --cflags --libs batchlab) -o shared
        cc "$source" $(pkg-config --cflags --libs batchlab-static) -o static
        [[ $(readelf -d shared) == *libbatchlab.so.1* && $(readelf -d static) != *libbatchlab* ]]
        ./shared >shared.txt
        ./static >static.txt
        [ -s shared.txt ]
        cmp shared.txt static.txt
    done
}

offers_only_public_names() {
    local lib
    lib=$(dirname "$(find "$1" -name libbatchlab.a)")
    diff <(nm -gj --defined-only "$lib/libbatchlab.a" | grep -v '^$\|:$') \
        <(nm -Dj --defined-only "$lib/libbatchlab.so")
    for name in $(nm -Dj --defined-only "$lib/libbatchlab.so"); do
        grep -rqw "$name" "$1/include"
    done
}

has_manual_and_completion() {
    man --warnings -l "$1"/share/man/man1/batchlab.1* >man.txt 2>warnings.txt
    diff /dev/null warnings.txt
    grep -q -- --policy man.txt
    # shellcheck disable=SC1091 # generated
    source "$1/share/bash-completion/completions/batchlab"
    COMP_WORDS=(batchlab compare --policy plu) COMP_CWORD=3
    _batchlab
    [ "${COMPREPLY[*]}" = plugin ]
}

has_working_links() {
    local page link
    grep -roP --include='*.md' '\]\((?!\w+:)\K[^)#]+' "$1" >links.txt
    while IFS=: read -r page link; do
        [ -e "${page%/*}/$link" ] || echo "$page: $link"
    done <links.txt | diff /dev/null -
}

# The example is EASY, written in Python.
runs_python_guest() {
    cp -r "$(batchlab --docs)/examples" .
    batchlab run --first 500 --policy easy --jobs-out easy.csv >/dev/null
    batchlab run --first 500 --policy python:path=examples/python/easy.py,label=easy \
        --jobs-out python.csv >/dev/null
    cmp easy.csv python.csv
}

# The first command of a page's ```sh blocks, with its continuation lines.
first_command() {
    awk '/^```/ { inside = ($0 == "```sh"); next }
         inside && !/^ *(#|$)/ { print; if (!/\\$/) exit }' "$1"
}

# Each runs in an empty folder.
runs_guides() {
    local guide command
    for guide in comparing-policies utility-research planning-a-centre; do
        command=$(first_command "$1/docs/$guide.md")
        [[ $command == *batchlab* ]]
        mkdir "$guide"
        env -C "$guide" bash -eo pipefail -c "$command" >"$guide.txt"
        [ -s "$guide.txt" ]
    done
}

# use NAME PREFIX
use() (
    mkdir "$work/using-$1"
    cd "$work/using-$1"
    PKG_CONFIG_PATH=$(dirname "$(find "$2" -name batchlab.pc)")
    export PKG_CONFIG_PATH PATH=$2/bin:$PATH
    [ "$(batchlab --docs)" -ef "$2/share/doc/batchlab" ]
    has_working_links "$2/share/doc/batchlab"
    runs_guides "$2/share/doc/batchlab"
    runs_python_guest
    compares_and_reports "$2"
    builds_examples "$2"
    offers_only_public_names "$2"
    has_manual_and_completion "$2"
    [[ $("$2/bin/batchlab-export-slurm" --help) == *--anonymize* ]]
    echo "ok: $1"
)

cd "$work"
git clone -q "file://$checkout" clone
[[ $(make -s -C clone dist GPL_TEXT=missing 2>&1 || echo failed) == *GPL_TEXT=FILE*failed ]]
make -s -C clone dist >/dev/null
mv clone/build/batchlab-*.tar.gz source.tar.gz
diff <({ git -C clone ls-files && echo COPYING; } | sort) \
    <(tar -tf source.tar.gz | grep -v '/$' | cut -d/ -f2- | sort)
tar -xf source.tar.gz
make -s -C batchlab-*/ install PREFIX="$work/from-tarball" >/dev/null
cmp from-tarball/share/doc/batchlab/COPYING /usr/share/common-licenses/GPL-3

# The two trees are equal, so compiling the second would show nothing new.
diff -r --exclude=.git --exclude=build --exclude=COPYING clone batchlab-*/
mv -T batchlab-*/build clone/build
make -s -C clone install PREFIX="$work/from-clone" >/dev/null
[ "$(clone/build/batchlab --docs)" -ef clone ]
make -s -C clone deb >/dev/null
dpkg-deb -x clone/build/batchlab_*.deb from-deb
[[ $(dpkg-deb -f clone/build/batchlab_*.deb Depends) == *libglib*libgsl* ]]
grep -q /usr/share/common-licenses/GPL-3 from-deb/usr/share/doc/batchlab/copyright
[ "$(zcat from-deb/usr/share/doc/batchlab/changelog.gz | dpkg-parsechangelog -l- -SVersion)" = \
    "$(dpkg-deb -f clone/build/batchlab_*.deb Version)" ]
mv clone/build/batchlab lone-program
[[ $(./lone-program --docs 2>&1 || echo failed) == *'make install'*failed ]]
rm -rf clone batchlab-*/

use clone "$work/from-clone"
use tarball "$work/from-tarball"
# The package is only unpacked, so pkg-config and the loader are told where its /usr is.
PKG_CONFIG_SYSROOT_DIR=$work/from-deb LD_LIBRARY_PATH=$(echo "$work"/from-deb/usr/lib/*/) \
    use deb "$work/from-deb/usr"

tar -xf source.tar.gz
make -s -C batchlab-*/ uninstall PREFIX="$work/from-tarball"
diff /dev/null <(find from-tarball -mindepth 1 \( ! -type d -o -name '*batchlab*' \))
echo "ok: uninstall"
