# shellcheck shell=bash
# Sourced after lib.sh by the steps that build or check the Zed extension.

# Only rustup has the target that Zed builds for; Debian 12 packages neither.
need_zed_tools() {
  command -v rustup >/dev/null || die "the Zed extension needs Rust from rustup"
  rustup --quiet component add clippy rustfmt
  rustup --quiet target add wasm32-wasip2
  export CARGO_TARGET_DIR=${tools:?}/cargo-zed
}
