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

# Having sudo is not enough: the user must be allowed to use it, and be there to give a password if it asks.
can_become_root() {
  [ "$(id -u)" -eq 0 ] || sudo -n true 2>/dev/null ||
    { [ -t 0 ] && command -v sudo >/dev/null && id -nG | grep -qwE 'sudo|wheel|admin'; }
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
  can_become_root || die "installing from Debian takes root. Ask for: ${missing[*]}"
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

# need_unpacked_debian NAME ARCHITECTURE PACKAGE...: the packages' files under $tools/NAME.
# It keeps its own package lists, so it takes no root, and the machine gains no foreign architecture.
need_unpacked_debian() { is_provided "$@" || one_at_a_time "$1" unpack_from_debian "$@"; }

unpack_from_debian() {
  is_provided "$@" && return 0
  local state=$tools/$1/.apt package
  say "unpacking from Debian into $tools/$1: ${*:3}"
  rm -rf "${tools:?}/$1"
  mkdir -p "$state/lists/partial"
  local apt=(apt-get -qq -o "Dir::State=$state" -o Dir::State::Status=/dev/null -o "Dir::Cache=$state"
    -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update >&2
  (cd "$state" && "${apt[@]}" download "${@:3}" >&2)
  for package in "$state"/*.deb; do dpkg-deb --extract "$package" "$tools/$1"; done
  rm -rf "$state"
  echo "${*:2}" >"$tools/$1/.specs"
}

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

# Debian packages no conda client, and rattler is the conda project's own installer library. It is installed without
# a virtual environment, because Debian's Python can make one only after root has added a package.
need_rattler() {
  is_provided rattler library && return 0
  command -v python3 >/dev/null || need_debian python3 ca-certificates
  local pip=(python3 -m pip)
  if ! "${pip[@]}" --version &>/dev/null; then
    command -v apt-get >/dev/null || die "installing without root takes conda, mamba, micromamba or pip"
    need_unpacked_debian pip "$(dpkg --print-architecture)" python3-pip-whl
    pip=(python3 "$(echo "$tools"/pip/usr/share/python-wheels/pip-*.whl)/pip")
  fi
  rm -rf "$tools/rattler"
  "${pip[@]}" install --quiet --disable-pip-version-check --target "$tools/rattler" py-rattler >&2
  echo library >"$tools/rattler/.specs"
}

# need_conda NAME SPEC...: a conda-forge environment in $tools/NAME.
need_conda() { is_provided "$@" || one_at_a_time conda install_from_conda "$@"; }

install_from_conda() {
  is_provided "$@" && return 0
  say "installing from conda-forge into $tools/$1: ${*:2}"
  rm -rf "${tools:?}/$1"
  local client
  if client=$(command -v micromamba || command -v mamba || command -v conda); then
    "$client" create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge "${@:2}" >&2
  else
    need_rattler
    PYTHONPATH=$tools/rattler python3 "$root/scripts/conda_install.py" "$tools/$1" "${@:2}"
  fi
  echo "${*:2}" >"$tools/$1/.specs"
}
