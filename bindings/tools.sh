# shellcheck shell=bash
# Sourced after lib.sh by the steps that check the bindings.

# Debian 12's Node.js is too old for the linter.
need_node() {
  need_conda node nodejs=22
  # With its own headers at hand, node-gyp downloads none.
  export PATH=${tools:?}/node/bin:$PATH npm_config_nodedir=$tools/node
}

# Debian 12's Rust is too old for the tree-sitter crate.
need_rust() {
  if command -v rustup >/dev/null; then
    rustup --quiet component add clippy rustfmt
  else
    need_conda rust rust
    export PATH=${tools:?}/rust/bin:$PATH
  fi
  export CARGO_TARGET_DIR=${tools:?}/cargo-bindings
}
