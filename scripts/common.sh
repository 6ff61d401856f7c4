# Shared by the scripts in this folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH="$PATH:/usr/sbin:/sbin"
UV=.tools/uv/bin/uv
OFFICIAL_BASE=debian:bookworm-slim
LOCAL_BASE=fortran-gauntlet-base:bookworm

say() { echo "==> $*" >&2; }
fail() { echo "Error: $*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }
has_image() { docker image inspect "$1" >/dev/null 2>&1; }
base_image() { if has_image $LOCAL_BASE; then echo $LOCAL_BASE; else echo $OFFICIAL_BASE; fi; }

# as_root WHY COMMANDS: asks first on a terminal, and prints the commands where it lacks the rights to run them.
as_root() {
    local why=$1 commands=$2 answer sudo=()
    if [ -t 0 ]; then
        printf 'To %s, this must run as root:\n  %s\n' "$why" "$commands" >&2
        read -r -p "Run it? [y/N] " answer
        [[ $answer == [yY]* ]] || fail "nothing was changed. Run that yourself, and then this script again."
    fi
    if [ "$(id -u)" != 0 ]; then
        has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; } ||
            fail "$(printf 'to %s, run this as root, and then this script again:\n  %s' "$why" "$commands")"
        sudo=(sudo)
    fi
    say "About to $why"
    ${sudo[@]+"${sudo[@]}"} bash -euo pipefail -c "$commands" >&2
}

# install PACKAGE...: a name that ends in ? is installed only where the distribution has it.
install() {
    has apt-get || fail "this script installs only on Debian and Ubuntu. Install these, and run it again: ${*//\?/}"
    local package names=""
    for package; do
        case $package in
        *\?) names+=" \$(apt-cache pkgnames ${package%\?} | grep -x ${package%\?})" ;;
        *) names+=" $package" ;;
        esac
    done
    as_root "install ${*//\?/}" \
        "apt-get update -qq || true; DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends$names >/dev/null"
}

has_compose() { docker compose version >/dev/null 2>&1 || has docker-compose; }
install_compose() { has_compose || install docker-compose-v2? docker-compose; }
