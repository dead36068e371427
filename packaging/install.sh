#!/bin/bash
# Usage: packaging/install.sh install BUILD VERSION | uninstall
# Run by make, which sets PREFIX, LIBDIR, DESTDIR, LDFLAGS, LIBS and SONAME.
set -euo pipefail
umask 022
: "${PREFIX?is set by make}" "${LIBDIR?is set by make}"

for folder in "$PREFIX" "$LIBDIR"; do
    if [[ $folder != /* || $folder == *[[:space:]\"\'\\\#\$,:]* ]]; then
        echo "Cannot install to '$folder': give an absolute path, as in PREFIX=\$HOME/.local," >&2
        echo "without spaces, quotes or \\#\$,: (pkg-config and the linker misread them)." >&2
        exit 2
    fi
done
prefix=${DESTDIR:-}$PREFIX
libdir=${DESTDIR:-}$LIBDIR
docs=$prefix/share/doc/batchlab

# Calls `$1 MODE SOURCE TARGET` for every file that is copied.
each_file() {
    local action=$1 build=${2:-} file
    $action 755 "$build/batchlab" "$prefix/bin/batchlab"
    $action 755 scripts/export_slurm.py "$prefix/bin/batchlab-export-slurm"
    $action 644 "$build/$SONAME" "$libdir/$SONAME"
    $action 644 "$build/libbatchlab.a" "$libdir/libbatchlab.a"
    $action 644 "$build/batchlab.1" "$prefix/share/man/man1/batchlab.1"
    $action 644 "$build/batchlab.bash" "$prefix/share/bash-completion/completions/batchlab"
    find include -name '*.h' | while read -r file; do
        $action 644 "$file" "$prefix/$file"
    done
    find README.md CHANGELOG.md CONTRIBUTING.md LICENSE CITATION.cff docs examples -type f ! -name '*.pyc' |
        while read -r file; do
            $action "$([ -x "$file" ] && echo 755 || echo 644)" "$file" "$docs/$file"
        done
}

copy() {
    install -D -m "$1" "$2" "$3"
}

remove() {
    rm -f "$3"
}

# write_pc NAME VERSION LIBS
write_pc() {
    local text
    text=$(<packaging/batchlab.pc.in)
    text=${text/@PREFIX@/"$PREFIX"}
    text=${text/@LIBDIR@/"$LIBDIR"}
    text=${text/@VERSION@/"$2"}
    mkdir -p "$libdir/pkgconfig"
    echo "${text/@LIBS@/"$3"}" >"$libdir/pkgconfig/$1.pc"
}

# shellcheck disable=SC2016 # pkg-config expands ${libdir}
install_all() {
    each_file copy "$1"
    # Only the tarball has it.
    [ ! -f COPYING ] || copy 644 COPYING "$docs/COPYING"
    ln -sf "$SONAME" "$libdir/libbatchlab.so"
    ln -sf batchlab.1 "$prefix/share/man/man1/batchlab-export-slurm.1"
    # The manual links to the headers, by their place in the source.
    mkdir -p "$docs/include"
    ln -sfnr "$prefix/include/batchlab" "$docs/include/batchlab"
    # Outside /usr the loader would not find the library without being told.
    local run_path='-Wl,-rpath,${libdir} '
    [ "$PREFIX" != /usr ] || run_path=
    write_pc batchlab "$2" '-L${libdir} '"$run_path-lbatchlab"
    # Plug-ins look for the library's functions in the program that loads them.
    write_pc batchlab-static "$2" '${libdir}/libbatchlab.a -rdynamic -pthread '"${LDFLAGS:-} $LIBS"
    echo "Installed $prefix/bin/batchlab, with the manual and the examples in $docs"
}

# Folders that other software shares, such as bin, stay.
uninstall_all() {
    each_file remove
    rm -f "$libdir/libbatchlab.so" "$libdir"/pkgconfig/batchlab{,-static}.pc \
        "$prefix/share/man/man1/batchlab-export-slurm.1" "$docs/COPYING" "$docs/include/batchlab"
    for folder in "$prefix/include/batchlab" "$docs"; do
        [ ! -d "$folder" ] || find "$folder" -type d -empty -delete
    done
}

case ${1:-} in
install) install_all "$2" "$3" ;;
uninstall) uninstall_all ;;
*)
    echo "Run 'make install' or 'make uninstall'." >&2
    exit 2
    ;;
esac
