# Sourced by the other scripts: system packages and a virtual environment, made only when needed.
# The caller sets $project to the checkout's root.

python=${PYTHON:-python3}
# Python is started very many times from here on, and should compile each module only once.
unset PYTHONDONTWRITEBYTECODE

# What could not be installed, and how to get it.
lacking=

lack() {
    lacking="$lacking
- $1"
}

# Install those of the named Debian packages that are missing, if we may.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        lack "Whichever of these Debian packages your system has no version of: $*"
        return 0
    fi
    missing=
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    as_root=
    [ "$(id -u)" = 0 ] || as_root="sudo -n"
    # shellcheck disable=SC2086
    if $as_root true 2>/dev/null; then
        echo "Installing system packages:$missing" >&2
        $as_root apt-get update -qq >&2 || true
        $as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends $missing >&2 && installed=$missing
        case "$missing " in *" zfs-fuse "*) disable_zfs_service ;; esac
    fi
    [ "${installed-}" = "$missing" ] ||
        lack "System packages. Get them with: sudo apt-get update && sudo apt-get install$missing"
}

# Debian enables and starts it on installation. The tests start a daemon of their own.
disable_zfs_service() {
    $as_root systemctl stop zfs-fuse 2>/dev/null || $as_root service zfs-fuse stop >&2 || true
    $as_root systemctl disable zfs-fuse 2>/dev/null || true
    $as_root update-rc.d zfs-fuse disable 2>/dev/null || true
}

make_venv() {
    [ ! -x "$1/bin/pip" ] || return 0
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "i18npath needs Python 3.11 or later. Set PYTHON to one." >&2
        exit 2
    fi
    "$python" -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    "$python" -m venv "$1" || { echo "$lacking" >&2 && exit 2; }
}

# What the build reads, and what it leaves in the checkout, where `git clean` may remove it.
build_state() (
    cd "$project"
    find setup.cfg setup.py i18npath \
        \( -name 'setup.*' -o -name '*.[pm]o' -o -name '*.[ch]' -o -name '*.so' \) -exec cksum {} + | sort
)

# Install the checkout into .venv, with the named extra if any, unless nothing has changed.
install_project() {
    make_venv "$project/.venv"
    stamp=$project/.venv/installed-${1:-plain}
    [ "$(cat "$stamp" 2>/dev/null)" != "$(build_state)" ] || return 0
    echo "Installing i18npath${1:+ and its $1 packages} into .venv" >&2
    # Most of what pip would compile, for the build above all, is never imported.
    PIP_COMPILE=0 "$project/.venv/bin/pip" install --quiet --editable "$project${1:+[$1]}" >&2
    build_state >"$stamp"
}

# Install the packages of an extra that may have to be compiled. The second argument says what for.
install_extra() {
    stamp=$project/.venv/installed-$1
    wanted=$(sed -n "s/^$1 = //p" "$project/setup.cfg")
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    echo "Installing $wanted into .venv" >&2
    if "$project/.venv/bin/pip" install --quiet "$wanted" >"$stamp.log" 2>&1; then
        echo "$wanted" >"$stamp"
    else
        lack "$2. See .venv/installed-$1.log"
    fi
}
