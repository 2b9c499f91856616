# shellcheck shell=bash
# Shared by the scripts: finds the checkout, and installs a tool only when it is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${IRNAV_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/irnav/tools}

say() { printf 'irnav: %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# Ends a step that has nothing to run on. It is then counted as skipped, not as passed.
skip() {
  say "skipped: $*"
  exit 77
}

# one_at_a_time NAME COMMAND...: steps run side by side, and two must not install the same thing at once.
one_at_a_time() {
  local lock
  mkdir -p "$tools"
  exec {lock}>"$tools/$1.lock"
  flock "$lock"
  "${@:2}"
  exec {lock}>&-
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

missing_from_debian() {
  local package
  for package; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || echo "$package"
  done
}

# need_debian PACKAGE...
need_debian() {
  local missing
  command -v dpkg-query >/dev/null || die "this is not Debian: install the equivalents of $* yourself"
  mapfile -t missing < <(missing_from_debian "$@")
  [ ${#missing[@]} -gt 0 ] || return 0
  one_at_a_time apt install_from_debian "${missing[@]}"
}

install_from_debian() {
  say "installing from Debian: $*"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=600 "$@" >/dev/null
}

# is_provided NAME SPEC...: whether $tools/NAME was completely installed from these specs.
is_provided() { [ "$(cat "$tools/$1/.specs" 2>/dev/null)" = "${*:2}" ]; }

# need_python NAME REQUIREMENT...: a virtual environment in $tools/NAME.
need_python() { is_provided "$@" || one_at_a_time "$1" install_from_pypi "$@"; }

install_from_pypi() {
  is_provided "$@" && return 0
  need_debian python3 python3-venv ca-certificates
  say "installing from PyPI into $tools/$1: ${*:2}"
  /usr/bin/python3 -m venv --clear "$tools/$1"
  "$tools/$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2
  echo "${*:2}" >"$tools/$1/.specs"
}

# need_conda NAME SPEC...: a conda-forge environment in $tools/NAME.
need_conda() { is_provided "$@" || one_at_a_time conda install_from_conda "$@"; }

install_from_conda() {
  is_provided "$@" && return 0
  say "installing from conda-forge into $tools/$1: ${*:2}"
  rm -rf "${tools:?}/$1"
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge "${@:2}" >&2
  else
    # Debian packages no conda client; rattler is the conda project's own installer library.
    need_python rattler py-rattler
    "$tools/rattler/bin/python" "$root/scripts/conda_install.py" "$tools/$1" "${@:2}"
  fi
  echo "${*:2}" >"$tools/$1/.specs"
}
