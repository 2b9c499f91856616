# shellcheck shell=bash
# Shared by scripts/dist and its test: how to compile a static irnav for each processor.
. "$(dirname "${BASH_SOURCE[0]}")/build-lib.sh"

static_packages=(libtree-sitter-dev libuv1-dev libmsgpack-dev libutf8proc-dev libzstd-dev catch2)

debian_architecture() {
  case $1 in
    x86_64) echo amd64 ;;
    aarch64) echo arm64 ;;
    *) die "unknown processor '$1': use x86_64 or aarch64" ;;
  esac
}

# configure_static ARCH: sets up the folder build-ARCH.
configure_static() {
  local architecture cross=()
  architecture=$(debian_architecture "$1")
  IRNAV_PACKAGES='' need_build_tools
  need_unpacked_debian "static-$1" "$architecture" "${static_packages[@]}"
  if [ "$1" != "$(uname -m)" ]; then
    need_debian "g++-${1/_/-}-linux-gnu"
    # The libraries' headers are the same for every processor, so the ones that are installed serve.
    cross=(-DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$1" "-DCMAKE_C_COMPILER=$1-linux-gnu-gcc"
      "-DCMAKE_CXX_COMPILER=$1-linux-gnu-g++" "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-$1")
  fi
  # The GNU linker is used because its programs run with every page size that Arm servers have.
  configure "build-$1" "${cross[@]}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXE_LINKER_FLAGS= -DIRNAV_TESTS=ON \
    "-DIRNAV_STATIC_ROOT=$tools/static-$1" "-DCatch2_DIR=$tools/static-$1/usr/lib/cmake/Catch2" \
    "-DIRNAV_EXTENSIONS=$root/build"
}

# The licences of the libraries that a static program holds.
write_notices() {
  local package
  printf 'irnav\n\n%s\n' "$(cat "$root/LICENSE")"
  for package in libc6 libstdc++6 libtree-sitter-dev libuv1-dev libmsgpack-dev libutf8proc-dev libutfcpp-dev \
    libzstd-dev libfmt-dev libxxhash-dev libcli11-dev nlohmann-json3-dev libtomlplusplus-dev libboost1.74-dev; do
    printf '\n\n%s\n\n' "$(dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package" | sort -u)"
    cat "/usr/share/doc/$package/copyright" 2>/dev/null || echo "Debian's package $package has the licence."
  done
}
