#!/bin/sh
# Usage: scripts/packages.sh list|check|install GROUP...
#   list     prints the Debian packages of the groups: build, test, lint, tsan, coverage, fuzz, deb, package, slurm
#   check    fails, naming them, if any is missing
#   install  installs the missing ones, saying so first
set -eu

# A package, then the header, pkg-config file or program by which it is recognised, however it was installed.
group() {
    case $1 in
    build)
        cat <<LIST
gcc              ${CC:-cc}
libc6-dev        pthread.h
libgsl-dev       gsl/gsl_rng.h
zlib1g-dev       zlib.h
libisal-dev      isa-l/igzip_lib.h
libcjson-dev     cjson/cJSON.h
libcsv-dev       csv.h
librandom123-dev Random123/philox.h
libmuparser-dev  muParserDLL.h
pkg-config       pkg-config
libglib2.0-dev   glib-2.0.pc
LIST
        ;;
    test)
        cat <<LIST
libcunit1-dev    CUnit/Basic.h
python3          python3
libpython3-dev   python3-embed.pc
curl             curl
tzdata           /usr/share/zoneinfo/UTC
python3-pip      pip3
locales          /usr/share/i18n/locales/tr_TR
chromium         chromium
LIST
        ;;
    lint)
        cat <<LIST
clang            clang
clang-format     clang-format
clang-tidy       clang-tidy
shellcheck       shellcheck
flake8           flake8
mypy             mypy
nodejs           node
LIST
        ;;
    tsan | fuzz)
        cat <<LIST
clang            clang
libclang-rt-dev  $(clang -print-runtime-dir 2>/dev/null || echo /usr/lib/clang/runtime)
LIST
        ;;
    coverage) echo "gcovr            gcovr" ;;
    deb) echo "dpkg-dev         dpkg-shlibdeps" ;;
    package)
        group deb
        cat <<LIST
git              git
man-db           man
python3          python3
libpython3-dev   python3-embed.pc
LIST
        ;;
    slurm)
        cat <<LIST
slurm-client     sbatch
slurmctld        /usr/sbin/slurmctld
slurmd           /usr/sbin/slurmd
slurmdbd         /usr/sbin/slurmdbd
mariadb-server   /usr/sbin/mariadbd
munge            munge
iproute2         ip
util-linux       unshare
python3          python3
LIST
        ;;
    *)
        echo "$0: no group '$1'; the groups are build, test, lint, tsan, coverage, fuzz, deb, package and slurm" >&2
        return 2
        ;;
    esac
}

present() {
    case $1 in
    *.h)
        # shellcheck disable=SC2086 # CC and CPPFLAGS are lists of words, as in make
        echo "#include <$1>" | ${CC:-cc} ${CPPFLAGS:-} -E -x c - >/dev/null 2>&1
        ;;
    *.pc) pkg-config --exists "${1%.pc}" 2>/dev/null ;;
    /*) [ -e "$1" ] ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

missing() {
    echo "$wanted" | while read -r package sign _; do
        present "$sign" || printf ' %s' "$package"
    done
}

check_packages() {
    [ -n "$1" ] || return 0
    echo "Missing Debian packages:$1" >&2
    echo "Install them with: sudo apt-get install$1" >&2
    echo "Without root, see docs/install.md." >&2
    echo "'make demo' and 'make test' install what they need by themselves." >&2
    exit 1
}

install_packages() {
    [ -n "$1" ] || return 0
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    if ! command -v apt-get >/dev/null || ! command -v "${as_root:-env}" >/dev/null; then
        echo "Missing Debian packages:$1" >&2
        echo "Without apt-get and sudo they cannot be installed from here. Install them, or" >&2
        echo "their equivalents on this system, and try again." >&2
        exit 1
    fi
    echo "Installing with ${as_root:+sudo }apt-get:$1" >&2
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # a list of packages
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $1
}

usage() {
    echo "Usage: $0 list|check|install GROUP..." >&2
    exit 2
}

[ $# -ge 2 ] || usage
action=$1
shift
wanted=$(for name; do group "$name" || exit; done)

case $action in
list) echo "$wanted" | cut -d' ' -f1 ;;
check) check_packages "$(missing)" ;;
install) install_packages "$(missing)" ;;
*) usage ;;
esac
