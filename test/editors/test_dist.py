"""Uses what scripts/dist made as a training server would: alone, without root, and on Arm."""

import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from support import (
    KERNEL_GRAPH,
    LENET,
    MATMUL_LINE,
    OPTIMIZED,
    OPTIMIZED_MATMUL_LINE,
    RELU_LINE,
    ROOT,
    Terminal,
    column_of,
    run,
)

DIST = ROOT / "build/dist"
TOOLS = Path(os.environ["IRNAV_TOOLS"])
EDITORS = ["neovim", "vim", "helix", "zed", "vscode"]
NOBODY = 65534
# This processor has no instruction beyond the first 64-bit Arm ones.
QEMU = ["qemu-aarch64", "-cpu", "cortex-a53"]
RUNNERS = {"x86_64": [], "aarch64": QEMU}


def program(arch):
    return DIST / f"irnav-{arch}-linux"


def wheel(arch):
    [found] = DIST.glob(f"irnav-*-py3-none-*_{arch}.whl")
    return found


def files_in(folder):
    return {path for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "my home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    for kind in ["CONFIG", "DATA", "STATE", "CACHE"]:
        monkeypatch.delenv(f"XDG_{kind}_HOME", raising=False)
    return home


@pytest.mark.parametrize("arch", RUNNERS)
def test_the_program_is_small_and_static_and_fits_64_kib_pages(arch):
    assert program(arch).stat().st_size < 15_000_000
    headers = run("readelf", "--program-headers", "--wide", program(arch))
    assert "INTERP" not in headers
    assert "DYNAMIC" not in headers
    if arch == "aarch64":
        assert set(re.findall(r"(?m)^ *LOAD .* (\S+)$", headers)) == {"0x10000"}


def test_it_works_without_root_in_a_root_that_holds_nothing_else(tmp_path):
    shutil.copy(program("x86_64"), tmp_path / "irnav")
    (tmp_path / "home").mkdir()
    user = ["--map-current-user"]
    if os.geteuid() == 0:
        user = [f"--setuid={NOBODY}", f"--setgid={NOBODY}"]
        tmp_path.chmod(0o755)
        os.chown(tmp_path / "home", NOBODY, NOBODY)

    def irnav(*words):
        command = [shutil.which("unshare"), f"--root={tmp_path}", *user, "/irnav", *words]
        return run(*command, env={"HOME": "/home"})

    for editor in EDITORS:
        assert "created" in irnav("setup", editor)
    assert {path.lstat().st_uid for path in files_in(tmp_path / "home")} == {os.geteuid() or NOBODY}
    for editor in EDITORS:
        irnav("setup", editor, "--undo")
    assert not files_in(tmp_path / "home")

    assert "MatMul" in irnav("demo")
    dump = "/home/.cache/irnav/demo/lenet/dump"
    matches = irnav("follow", f"{dump}/{KERNEL_GRAPH}:{MATMUL_LINE}", "--to", f"{dump}/{OPTIMIZED}", "--json")
    assert [match["line"] for match in json.loads(matches)] == [OPTIMIZED_MATMUL_LINE]


def test_the_guide_holds_on_arm(tmp_path):
    (tmp_path / "irnav").write_text(f'#!/bin/sh\nexec {" ".join(QEMU)} "{program("aarch64")}" "$@"\n')
    (tmp_path / "irnav").chmod(0o755)
    run(
        sys.executable,
        ROOT / "test/docs/check_guide.py",
        env={**os.environ, "IRNAV_PROGRAM_FOLDER": tmp_path},
    )


@pytest.mark.parametrize(("arch", "machine"), [("x86_64", "X86-64"), ("aarch64", "AArch64")])
def test_the_parser_asks_for_nothing_newer_than_glibc_2_17(arch, machine, home):
    run(*RUNNERS[arch], program(arch), "setup", "helix")
    report = run("readelf", "--all", home / ".config/helix/runtime/grammars/mindir.so")
    assert machine in report
    assert set(re.findall(r"Shared library: \[(.*)\]", report)) <= {"libc.so.6", "ld-linux-aarch64.so.1"}
    assert all(minor.isdigit() and int(minor) <= 17 for minor in re.findall(r"GLIBC_(?:2\.)?(\w+)", report))


def test_the_loader_of_glibc_2_17_links_the_parser(home):
    run(program("x86_64"), "setup", "helix")
    libraries = TOOLS / "glibc-2.17/x86_64-conda-linux-gnu/sysroot/lib64"
    # This is what `ldd -r` does. The loader names each symbol or version that it lacks.
    report = run(
        "sh",
        "-c",
        'LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 "$1/ld-2.17.so" --library-path "$1" "$2" 2>&1',
        "sh",
        libraries,
        home / ".config/helix/runtime/grammars/mindir.so",
    )
    assert not re.search("undefined symbol|not found", report)


def test_neovim_colours_and_navigates_after_setup(home, tmp_path):
    run(program("x86_64"), "setup", "neovim")
    column = column_of(LENET / KERNEL_GRAPH, MATMUL_LINE, "%13")
    (tmp_path / "drive.lua").write_text(f"""
        vim.treesitter.get_parser():parse()
        local captures = vim.treesitter.get_captures_at_pos(0, {MATMUL_LINE - 1}, {column - 1})
        vim.fn.cursor({MATMUL_LINE}, {column})
        vim.cmd.normal("gd")
        vim.wait(60000, function() return vim.fn.line(".") ~= {MATMUL_LINE} end)
        io.stdout:write(captures[1].capture, " ", vim.fn.line("."))
    """)
    # The second is how lazy.nvim starts.
    for options in [[], ["--cmd", "let &packpath = $VIMRUNTIME"]]:
        command = ["nvim", "--headless", *options, LENET / KERNEL_GRAPH, "-S", tmp_path / "drive.lua"]
        assert run(*command, "-c", "qa!") == f"variable {RELU_LINE}"


def test_vim_navigates_after_setup(home):
    run(program("x86_64"), "setup", "vim")
    column = column_of(LENET / KERNEL_GRAPH, MATMUL_LINE, "%13")
    with Terminal(home, ["vim", "-n", LENET / KERNEL_GRAPH], {}) as terminal:
        terminal.expect(KERNEL_GRAPH[-20:])
        terminal.type(f"{MATMUL_LINE}G{column}|gd:echo &filetype . '@' . line('.')\r")
        terminal.expect(f"mindir@{RELU_LINE}")


@pytest.mark.parametrize("editor", ["nvim", "vim"])
def test_the_demo_opens_the_editor_that_is_there(editor, home):
    (home / "bin").mkdir()
    (home / "bin" / editor).symlink_to(shutil.which(editor))
    with Terminal(home, ["env", f"PATH={home}/bin", program("x86_64"), "demo"], {}) as terminal:
        terminal.expect("gd definition")
        terminal.type("]s")
        terminal.expect(r"^(?!.*_0016\.ir).*_0\d+\.ir")


def test_vscode_is_handed_the_extension(home, monkeypatch):
    (home / "code").write_text('#!/bin/sh\necho "$@" >>"$HOME/calls"\n')
    (home / "code").chmod(0o755)
    monkeypatch.setenv("PATH", str(home))
    run(program("x86_64"), "setup", "vscode")
    package = home / ".local/share/irnav/vscode/irnav.vsix"
    assert "extension/dist/extension.js" in zipfile.ZipFile(package).namelist()
    run(program("x86_64"), "setup", "vscode", "--undo")
    calls = (home / "calls").read_text().splitlines()
    assert calls == [f"--install-extension {package} --force", "--uninstall-extension irnav.irnav"]


def test_zed_gets_a_built_extension(home):
    run(program("x86_64"), "setup", "zed")
    extension = home / ".local/share/zed/extensions/installed/irnav"
    assert b"zed:api-version" in (extension / "extension.wasm").read_bytes()
    assert b"tree_sitter_mindir" in (extension / "grammars/mindir.wasm").read_bytes()
    assert (extension / "languages/mindir/highlights.scm").is_file()


def install_with_pip(folder, *arguments):
    run("/usr/bin/python3", "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--no-cache-dir", *arguments)
    return folder / "bin/irnav"


def test_pip_installs_each_wheel(tmp_path):
    irnav = install_with_pip(tmp_path / "env", "--no-index", wheel("x86_64"))
    assert irnav.read_bytes() == program("x86_64").read_bytes()
    assert wheel("x86_64").name.split("-")[1] in run(irnav, "--version")

    arm = ["--platform", "manylinux2014_aarch64", "--only-binary=:all:", "--target", tmp_path / "arm"]
    run(tmp_path / "env/bin/pip", "install", "--no-index", *arm, wheel("aarch64"))
    assert run(*QEMU, tmp_path / "arm/bin/irnav", "--version") == run(irnav, "--version")


def test_pip_builds_the_last_commit_from_its_url(tmp_path):
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    irnav = install_with_pip(tmp_path / "env", f"git+{ROOT.as_uri()}@{commit}#subdirectory=packaging/wheel")
    assert "INTERP" not in run("readelf", "--program-headers", irnav)
    assert "MatMul" in run(irnav, "demo", "--folder", tmp_path / "demo")
