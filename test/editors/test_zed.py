"""Builds the extension by the steps of Zed's "install dev extension", with Debian's Clang for Zed's own."""

import os
import re
import tomllib
from pathlib import Path

import pytest
from support import BUILD, KERNEL_GRAPH, LENET, ROOT, run

# Tree-sitter's WebAssembly runtime gives a scanner little more of the C library than this.
OFFERED = {"memchr", "memcmp", "memcpy", "memset", "strcmp", "strlen", "strncmp", "calloc", "free", "malloc"}


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zed") / "my 100% extension"
    for _ in range(2):  # the second time as after an upgrade
        run(ROOT / "editors/zed/prepare", folder)
    return folder


def test_the_shim_is_a_component_that_names_its_api(extension):
    run("cargo", "build", "--quiet", "--target", "wasm32-wasip2", cwd=extension)
    shim = Path(os.environ["CARGO_TARGET_DIR"], "wasm32-wasip2/debug/zed_irnav.wasm").read_bytes()
    assert shim.startswith(b"\0asm\x0d\0\x01\0")
    assert b"zed:api-version" in shim


def test_the_grammar_can_be_fetched_and_needs_nothing_that_zed_lacks(extension, tmp_path):
    grammar = tomllib.loads((extension / "extension.toml").read_text())["grammars"]["mindir"]
    run("git", "init", tmp_path)
    run("git", "fetch", "--depth", "1", grammar["repository"], grammar["rev"], cwd=tmp_path)
    run("git", "checkout", grammar["rev"], cwd=tmp_path)
    flags = ["--target=wasm32-unknown-emscripten", "-isystem", "/usr/include/wasm32-wasi", "-fPIC", "-Os"]
    # The limit only ends a hang: without src/lexer_steps.h this takes many minutes.
    sources = ["-Isrc", "src/parser.c", "src/scanner.c"]
    run("prlimit", "--cpu=120", "clang-19", *flags, "-c", *sources, cwd=tmp_path)
    run("diff", "-r", tmp_path / "src", ROOT / "src")
    needed = run("llvm-nm-19", "--undefined-only", "--just-symbol-name", "scanner.o", cwd=tmp_path).split()
    assert {name for name in needed if not name.startswith("__")} <= OFFERED


def test_the_lexer_in_steps_gives_the_same_trees(tmp_path):
    trees = []
    for target in [[], ["-D__wasm__"]]:
        parser = [*target, f"-I{ROOT}/src", ROOT / "src/parser.c", ROOT / "src/scanner.c"]
        run("cc", ROOT / "test/editors/print_tree.c", *parser, "-ltree-sitter", "-o", tmp_path / "print_tree")
        dumps = [
            LENET / KERNEL_GRAPH,
            BUILD / "examples/control-flow/dump/01_type_inference_0001.ir",
            __file__,
        ]
        trees.append([run(tmp_path / "print_tree", input=Path(dump).read_text()) for dump in dumps])
    assert trees[0][0].count("\n") > 10000
    assert trees[0] == trees[1]


def test_the_server_is_declared_for_each_language(extension):
    server = tomllib.loads((extension / "extension.toml").read_text())["language_servers"]["irnav"]
    names = {tomllib.loads(path.read_text())["name"] for path in extension.glob("languages/*/config.toml")}
    assert set(server["languages"]) == set(server["language_ids"]) == names | {"MLIR"}


def test_a_renamed_dump_is_known_by_its_first_line(extension):
    pattern = tomllib.loads((extension / "languages/mindir/config.toml").read_text())["first_line_pattern"]
    assert re.match(pattern, (BUILD / "examples/lenet/dump/01_type_inference_0001.ir").read_text())
    assert not re.match(pattern, "# A heading")


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / "src").mkdir()
    with pytest.raises(AssertionError, match="holds other files"):
        run(ROOT / "editors/zed/prepare", tmp_path)
    assert (tmp_path / "src").is_dir()
