"""Builds a clone of this repository, installs it both ways, deletes it, and then uses each copy."""

import ctypes
import json
import os
import shutil
import zipfile

import pytest
from support import (
    KERNEL_GRAPH,
    MATMUL_LINE,
    OPTIMIZED,
    OPTIMIZED_MATMUL_LINE,
    RELU_LINE,
    ROOT,
    column_of,
    run,
)


@pytest.fixture(scope="module")
def prefixes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    clone = folder / "clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    run(clone / "scripts/setup")
    run(clone / "scripts/package")

    run("cmake", "--install", clone / "build", "--prefix", folder / "first")
    moved = (folder / "first").rename(folder / "moved 网络")

    [package] = (clone / "build").glob("irnav_*.deb")
    assert "libtree-sitter" in run("dpkg-deb", "--field", package, "Depends")
    run("apt-get", "install", "--simulate", package)
    # Into a root of its own, so that the machine stays as it was.
    root = folder / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    run(
        "dpkg",
        f"--root={root}",
        f"--log={folder}/dpkg.log",
        "--force-depends,not-root,bad-path",
        "--install",
        package,
    )

    shutil.rmtree(clone)
    return {"cmake --install": moved, "package": root / "usr"}


@pytest.fixture(params=["cmake --install", "package"])
def prefix(request, prefixes, tmp_path, monkeypatch):
    prefix = prefixes[request.param]
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("XDG_DATA_DIRS", f"{prefix}/share")
    for kind in ["CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME", "RUNTIME_DIR"]:
        (tmp_path / kind).mkdir(mode=0o700)
        monkeypatch.setenv(f"XDG_{kind}", str(tmp_path / kind))
    return prefix


@pytest.fixture
def dump(prefix, tmp_path):
    run("cmake", "-E", "tar", "xf", prefix / "share/irnav/examples/lenet.tar.zst", cwd=tmp_path)
    return tmp_path / "lenet/dump"


def test_the_program_navigates(dump):
    column = column_of(dump / KERNEL_GRAPH, MATMUL_LINE, "%13")
    definition = run("irnav", "definition", f"{KERNEL_GRAPH}:{MATMUL_LINE}:{column}", cwd=dump)
    assert definition.startswith(f"{KERNEL_GRAPH}:{RELU_LINE}:3:")
    matches = run("irnav", "follow", f"{KERNEL_GRAPH}:{MATMUL_LINE}", "--to", OPTIMIZED, "--json", cwd=dump)
    assert [match["line"] for match in json.loads(matches)] == [OPTIMIZED_MATMUL_LINE]


def test_neovim_colours_and_navigates_with_no_configuration(dump, tmp_path):
    column = column_of(dump / KERNEL_GRAPH, MATMUL_LINE, "%13")
    (tmp_path / "drive.lua").write_text(f"""
        vim.treesitter.get_parser():parse()
        local captures = vim.treesitter.get_captures_at_pos(0, {MATMUL_LINE - 1}, {column - 1})
        vim.fn.cursor({MATMUL_LINE}, {column})
        vim.cmd.normal("gd")
        vim.wait(60000, function() return vim.fn.line(".") ~= {MATMUL_LINE} end)
        io.stdout:write(captures[1].capture, " ", vim.fn.line("."))
    """)
    output = run("nvim", "--headless", dump / KERNEL_GRAPH, "-S", tmp_path / "drive.lua", "-c", "qa!")
    assert output == f"variable {RELU_LINE}"


@pytest.mark.usefixtures("prefix")
def test_setup_helix_needs_no_build_folder(tmp_path):
    run("irnav", "setup", "helix")
    config = tmp_path / "CONFIG_HOME/helix"
    assert ctypes.CDLL(config / "runtime/grammars/mindir.so").tree_sitter_mindir()
    assert 'command = "irnav"' in (config / "languages.toml").read_text()


def test_the_zed_extension_can_be_prepared(prefix, tmp_path):
    run(prefix / "share/irnav/zed/prepare", tmp_path / "zed")
    for name in ["src/lib.rs", "languages/mindir/highlights.scm", "parser/src/scanner.c"]:
        assert (tmp_path / "zed" / name).is_file()


def test_the_rest_is_there(prefix):
    assert (
        "extension/dist/extension.js" in zipfile.ZipFile(prefix / "share/irnav/vscode/irnav.vsix").namelist()
    )
    for name in [
        "irnav/queries/mindir/highlights.scm",
        "bash-completion/completions/irnav",
        "zsh/vendor-completions/_irnav",
        "fish/vendor_completions.d/irnav.fish",
    ]:
        assert (prefix / "share" / name).stat().st_size > 0
    links = [path for path in prefix.rglob("*") if path.is_symlink()]
    assert links
    assert all(link.exists() and link.resolve().is_relative_to(prefix) for link in links)
