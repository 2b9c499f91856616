# shellcheck shell=bash
# Sourced after lib.sh by the steps that run a file of this folder.

run_pytest() {
  need_python editor-tests 'pytest>=8'
  "${tools:?}/editor-tests/bin/pytest" --quiet --tb=short -p no:cacheprovider "${root:?}/test/editors/$1" "${@:2}"
}
