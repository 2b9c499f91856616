# shellcheck shell=bash
# Shared by the scripts that compile irnav.
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

debian_packages=(g++ cmake ninja-build pkg-config libtree-sitter-dev libuv1-dev libmsgpack-dev libcli11-dev
  nlohmann-json3-dev libfmt-dev libxxhash-dev libtomlplusplus-dev libutf8proc-dev libutfcpp-dev libzstd-dev
  libboost-dev catch2 graphviz ccache mold)
conda_packages=(cxx-compiler cmake ninja pkg-config libtree-sitter libuv msgpack-c cli11
  nlohmann_json fmt xxhash tomlplusplus libutf8proc utfcpp zstd libboost-headers catch2 ccache)
cmake_options=()

can_use_debian() {
  command -v dpkg-query >/dev/null || return 1
  [ -z "$(missing_from_debian "${debian_packages[@]}")" ] || can_become_root
}

# Debian's packages where they can be had. IRNAV_PACKAGES=conda takes conda-forge's, which need no root.
need_build_tools() {
  if [ "${IRNAV_PACKAGES:-}" != conda ] && can_use_debian; then
    need_debian "${debian_packages[@]}"
    cmake_options=(-DCMAKE_EXE_LINKER_FLAGS_INIT=-fuse-ld=mold)
    return
  fi
  need_conda build "${conda_packages[@]}"
  export PATH=$tools/build/bin:$PATH PKG_CONFIG_PATH=$tools/build/lib/pkgconfig
  cmake_options=("-DCMAKE_PREFIX_PATH=$tools/build" "-DCMAKE_BUILD_RPATH=$tools/build/lib")
}

# configure FOLDER OPTION...
configure() {
  local generator=(-G Ninja)
  [ ! -f "$root/$1/CMakeCache.txt" ] || generator=()
  # With paths taken as relative to the checkout, another clone of it finds its objects in the cache.
  local launcher
  launcher="env;CCACHE_BASEDIR=$root;$(command -v ccache)"
  CMAKE_C_COMPILER_LAUNCHER=$launcher CMAKE_CXX_COMPILER_LAUNCHER=$launcher \
    cmake -S "$root" -B "$root/$1" "${generator[@]}" --log-level=WARNING "${cmake_options[@]}" "${@:2}" >&2
}

# build_targets FOLDER TARGET...
build_targets() { cmake --build "$root/$1" --parallel "$(nproc)" --target "${@:2}" >&2; }

# Exports IRNAV_SHARED and IRNAV_RUNS if the sample dumps lie beside the checkout, and says whether they do.
find_corpus() {
  export IRNAV_SHARED=${IRNAV_SHARED:-$root/../shared}
  [ -d "$IRNAV_SHARED/corpus/runs" ] || return 1
  [ -z "${IRNAV_RUNS:-}" ] || return 0
  export IRNAV_RUNS=$tools/runs
  [ ! -f "$IRNAV_RUNS.complete" ] || return 0
  need_debian zstd python3
  say "unpacking the sample dumps into $IRNAV_RUNS (3.3 GB)"
  rm -rf "$IRNAV_RUNS"
  "$IRNAV_SHARED/tools/unpack-runs" "$IRNAV_RUNS" >&2 || die "could not unpack the sample dumps"
  "$IRNAV_SHARED/tools/unpack-runs" "$IRNAV_RUNS" gpt-24l >&2 || die "could not unpack gpt-24l"
  touch "$IRNAV_RUNS.complete"
}

# The verdict of each step is a line of this file, which the scripts that .ci/run starts all share.
verdicts=${IRNAV_VERDICTS:-}

# step NAME COMMAND...: a failure is noted, and the other steps still run.
step() {
  local started=$SECONDS status=0 verdict
  say "== $1"
  IRNAV_VERDICTS='' "${@:2}" || status=$?
  case $status in
    0) verdict=passed ;;
    77) verdict=skipped ;;
    *) verdict=FAILED ;;
  esac
  [ -n "$verdicts" ] || verdicts=$(mktemp)
  echo "$verdict $1 ($((SECONDS - started)) s)" >>"$verdicts"
  say "== $1 $verdict in $((SECONDS - started)) s"
}

# steps_in FOLDER [NAME]: each program in scripts/FOLDER is a step, but for the one so named.
steps_in() {
  local program
  for program in "$root/scripts/$1"/*; do
    [ "${program##*/}" = "${2:-}" ] || step "$1/${program##*/}" "$program"
  done
}

# Lists the verdicts, and fails if a step did. Under .ci/run that is left to its end.
report_steps() {
  [ -z "${IRNAV_VERDICTS:-}" ] || return 0
  local status=0
  sort --stable --reverse --ignore-case --key 1,1 "$verdicts" | awk '
    { print; count[$1]++ }
    END {
      printf "%d passed, %d failed, %d skipped\n", count["passed"], count["FAILED"], count["skipped"]
      exit count["FAILED"] > 0
    }' || status=$?
  rm "$verdicts"
  return "$status"
}
