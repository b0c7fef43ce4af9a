# Sourced by the other scripts: system packages and a virtual environment, made only when needed.
# The caller sets $project to the checkout's root.

python=${PYTHON:-python3}
# Python is started very many times from here on, and should compile each module only once.
unset PYTHONDONTWRITEBYTECODE

# Install those of the named Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get. Install your system's versions of: $*" >&2
        return 0
    fi
    missing=
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if [ "$(id -u)" = 0 ]; then
        as_root=
    elif sudo -n true 2>/dev/null; then
        as_root=sudo
    else
        echo "Some system packages are missing. Run this, then try again:" >&2
        echo "    sudo apt-get update && sudo apt-get install$missing" >&2
        exit 2
    fi
    echo "Installing system packages:$missing" >&2
    $as_root apt-get update -qq >&2
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >&2
}

make_venv() {
    [ ! -x "$1/bin/pip" ] || return 0
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "i18npath needs Python 3.11 or later. Set PYTHON to one." >&2
        exit 2
    fi
    "$python" -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    "$python" -m venv "$1"
}

# What the build reads, and what it leaves in the checkout, where `git clean` may remove it.
build_state() (
    cd "$project"
    find setup.cfg setup.py i18npath \
        \( -name 'setup.*' -o -name '*.[pm]o' -o -name '*.c' -o -name '*.so' \) -exec cksum {} + | sort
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
