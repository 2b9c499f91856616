# shellcheck shell=bash
# Sourced after lib.sh by the steps that build or check the VS Code extension.

# Debian 12's Node.js is too old for the packager.
need_vscode_tools() {
  local folder=${root:?}/editors/vscode
  need_conda node nodejs=22
  export PATH=${tools:?}/node/bin:$PATH
  cmp -s "$folder/package-lock.json" "$folder/node_modules/.installed-from" && return 0
  say "installing from npm into $folder/node_modules"
  (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  cp "$folder/package-lock.json" "$folder/node_modules/.installed-from"
}
