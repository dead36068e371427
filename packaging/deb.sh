#!/bin/bash
# Usage: packaging/deb.sh BUILD VERSION
# Run by `make deb`. Set DEB_MAINTAINER to "Name <address>" for a package that you distribute.
set -euo pipefail
umask 022

build=$1 version=$2
scripts/packages.sh check deb
architecture=$(dpkg --print-architecture)
libdir=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/batchlab

DESTDIR=$root PREFIX=/usr LIBDIR=$libdir packaging/install.sh install "$build" "$version" >/dev/null
binaries=("$root/usr/bin/batchlab" "$root$libdir/$SONAME")
strip --strip-unneeded "${binaries[@]}"
strip --strip-debug "$root$libdir/libbatchlab.a"
gzip -9n "$root/usr/share/man/man1/batchlab.1"
cp LICENSE "$root/usr/share/doc/batchlab/copyright"

mkdir "$root/DEBIAN"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
echo "libbatchlab ${SONAME##*.} batchlab (>= $version)" >"$root/DEBIAN/shlibs"
# dpkg-shlibdeps expects the layout of a source package.
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "${binaries[@]}")

cat >"$root/DEBIAN/control" <<CONTROL
Package: batchlab
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-The batchlab authors}
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Recommends: tzdata
Suggests: curl, libpython3-dev, pkg-config, python3
Section: science
Priority: optional
Description: simulator of HPC batch scheduling
 Replays real or synthetic job logs under scheduling policies and compares
 the outcomes. Includes the C library and the headers for policy plug-ins.
CONTROL

package=$build/batchlab_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >/dev/null
echo "  DEB $package"
