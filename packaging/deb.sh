#!/bin/bash
# Usage: packaging/deb.sh BUILD VERSION
# Run by `make deb`. Set DEB_MAINTAINER to "Name <address>" for a package that you distribute.
set -euo pipefail
umask 022

build=$1 version=$2
scripts/packages.sh check deb
random123_notice=/usr/share/doc/librandom123-dev/copyright
if [ ! -f "$random123_notice" ]; then
    echo "The package must carry Random123's notice, and $random123_notice is missing." >&2
    echo "Install it with: sudo apt-get install --reinstall librandom123-dev" >&2
    exit 1
fi
architecture=$(dpkg --print-architecture)
libdir=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/batchlab
docs=$root/usr/share/doc/batchlab
maintainer=${DEB_MAINTAINER:-The batchlab authors <nobody@batchlab.invalid>}

DESTDIR=$root PREFIX=/usr LIBDIR=$libdir packaging/install.sh install "$build" "$version" >/dev/null
binaries=("$root/usr/bin/batchlab" "$root$libdir/$SONAME")
strip --strip-unneeded --remove-section=.comment "${binaries[@]}"
strip --strip-debug --remove-section=.comment --enable-deterministic-archives "$root$libdir/libbatchlab.a"
gzip -9n "$root/usr/share/man/man1/batchlab.1"
rm "$root/usr/share/man/man1/batchlab-export-slurm.1"
ln -s batchlab.1.gz "$root/usr/share/man/man1/batchlab-export-slurm.1.gz"

# Debian keeps one copy of the GPL, to which the copyright file points. The README links to LICENSE.
rm -f "$docs/COPYING"
cp packaging/copyright "$docs/copyright"
ln -sf copyright "$docs/LICENSE"
cp "$random123_notice" "$docs/copyright.random123"
gzip -9n >"$docs/changelog.gz" <<CHANGELOG
batchlab ($version) unstable; urgency=medium

  * Version $version. CHANGELOG.md, beside this file, lists the changes.

 -- $maintainer  $(date -uR -d "@${SOURCE_DATE_EPOCH:-$(stat -c %Y CHANGELOG.md)}")
CHANGELOG
install -D -m 644 packaging/lintian-overrides "$root/usr/share/lintian/overrides/batchlab"

mkdir "$root/DEBIAN"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
echo "libbatchlab ${SONAME##*.} batchlab (>= $version)" >"$root/DEBIAN/shlibs"
# dpkg-shlibdeps expects the layout of a source package.
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "${binaries[@]}")

cat >"$root/DEBIAN/control" <<CONTROL
Package: batchlab
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: tzdata
Suggests: curl, libpython3-dev, pkg-config, python3
Section: science
Priority: optional
Description: simulator of HPC batch scheduling
 Replays real or synthetic job logs under scheduling policies and compares
 the outcomes, for research and for planning a computing centre.
 .
 This package also has the manual, examples, the C library and the headers for
 policy plug-ins.
CONTROL

package=$build/batchlab_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >/dev/null
echo "  DEB $package"
