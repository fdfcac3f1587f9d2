#!/bin/sh
# Makes a clone ready to use: system packages, dependencies, build.
# With nothing to do it prints nothing. What it does print goes to stderr, which keeps `--json` clean.
set -eu
cd "$(dirname "$0")/.."
exec >&2

has() { command -v "$1" >/dev/null 2>&1; }

# True if the stamp file is missing, or older than anything under the other paths.
stale() {
  stamp=$1
  shift
  [ ! -e "$stamp" ] || [ -n "$(find "$@" -name node_modules -prune -o -newer "$stamp" -print | head -n 1)" ]
}

install_command() {
  if has apt-get; then echo "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $*"
  elif has dnf; then echo "dnf install -y $*"
  elif has pacman; then echo "pacman -S --needed --noconfirm $*"
  elif has zypper; then echo "zypper --non-interactive install $*"
  elif has apk; then echo "apk add $*"
  elif has brew; then echo "brew install $*"
  fi
}

install_packages() {
  command=$(install_command "$@")
  if [ -z "$command" ]; then
    echo "setup: install these with your package manager, then run this again: $*"
    exit 2
  fi
  if [ "$(id -u)" = 0 ] || [ "${command%% *}" = brew ]; then
    as_root=
  elif sudo -n true 2>/dev/null; then
    as_root='sudo -n'
  else
    echo "setup: missing system packages. Run this, then try again:"
    echo "  sudo sh -c '$command'"
    exit 2
  fi
  echo "setup: installing system packages: $command"
  $as_root sh -c "$command" </dev/null || exit 2
}

missing=
has jq || missing="$missing jq"
if [ "$(uname)" = Linux ] && [ "${HOOKGOLD_NO_SANDBOX-}" != 1 ]; then
  has bwrap || missing="$missing bubblewrap"
fi
if [ "${1-}" = --tests ] || [ "${1-}" = --quick ]; then
  has git || missing="$missing git"
  has python3 || missing="$missing python3"
  [ "$(uname)" != Linux ] || has strace || missing="$missing strace"
  # The tests of "clock" use the real library.
  [ "$(uname)" != Linux ] || [ -n "$(find /usr/lib* /usr/local/lib -maxdepth 3 -name libfaketime.so.1 2>/dev/null)" ] ||
    missing="$missing libfaketime"
fi
if [ "${1-}" = --bench ]; then
  has git || missing="$missing git"
  has bats || missing="$missing bats"
  [ -x /usr/bin/time ] || missing="$missing time"
fi
# Packing needs no system package.
[ "${1-}" != --build ] || missing=
# shellcheck disable=SC2086
[ -z "$missing" ] || install_packages $missing

# Two runs at once take turns.
if has flock; then
  exec 9<scripts/setup.sh
  flock 9
fi

# When npm itself has just installed them, its own record of that may be yet to come.
if [ "${1-}" = --build ] && [ -x node_modules/.bin/tsx ]; then
  :
elif stale node_modules/.package-lock.json package-lock.json; then
  echo "setup: installing dependencies"
  npm ci --include=dev --ignore-scripts --no-audit --no-fund --no-dry-run --no-global || exit 2
fi
# Any of --tests, --bench, --agents and --conformance needs the pinned agent CLIs.
if [ "${1---quick}" != --quick ] && [ "$1" != --build ] && stale scripts/agents/node_modules/.package-lock.json scripts/agents/package-lock.json; then
  echo "setup: installing the pinned agent CLIs (about 700 MB)"
  npm ci --prefix scripts/agents --ignore-scripts --no-audit --no-fund || exit 2
fi
more=scripts/conformance/agents
if [ "${1-}" = --conformance ] && stale $more/node_modules/.package-lock.json $more/package-lock.json; then
  echo "setup: installing the pinned Gemini CLI and Copilot CLI (about 300 MB)"
  npm ci --prefix $more --ignore-scripts --no-audit --no-fund || exit 2
fi
if [ "${1-}" = --build ] || stale dist/.built src scripts package.json tsconfig.json node_modules/.package-lock.json; then
  echo "setup: building"
  npm run --silent build || exit 2
fi
