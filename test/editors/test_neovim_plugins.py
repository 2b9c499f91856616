"""The manual's snippets in a real Neovim, 80 columns wide, with the real plugins that they are written for.

No package registry has those plugins. IRNAV_NEOVIM_PLUGINS names a folder with a clone of each, under the
names that `plugin` is called with. A test is skipped if one that it needs is not there.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from support import (
    BUILD,
    KERNEL_GRAPH,
    LENET,
    MATMUL_LINE,
    NARROW,
    OPTIMIZED,
    OPTIMIZED_MATMUL_LINE,
    RELU_LINE,
    ROOT,
    Terminal,
    eventually,
    publish,
    snippet,
)

NVIM = {version: os.environ[f"IRNAV_NVIM_{version.replace('.', '_')}"] for version in ["0.10", "0.12"]}
PLAIN = """
vim.o.statusline = "%t:%l"
vim.o.swapfile = false
vim.o.termguicolors = true
"""
PROBE_COLOUR = 'vim.api.nvim_set_hl(0, "{}", {{ fg = "#000065" }})\n'
COLOURED_OPERATOR = r"38;2;0;0;101m(\x1b\[\d+m)*PrimFunc_MatMul"


def plugin(name):
    path = Path(os.environ.get("IRNAV_NEOVIM_PLUGINS", "/nowhere"), name)
    if not path.is_dir():
        pytest.skip(f"IRNAV_NEOVIM_PLUGINS holds no {name}")
    return path


def on_runtimepath(*folders):
    return "".join(f'vim.opt.runtimepath:append("{folder}")\n' for folder in folders)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("published"))


class Neovim(Terminal):
    """With a home of its own, which lasts from one start to the next."""

    def __init__(self, home, init, *arguments, version="0.12", has_program=True):
        (home / ".config/nvim").mkdir(parents=True, exist_ok=True)
        (home / ".config/nvim/init.lua").write_text(init + PLAIN)
        folders = {"CONFIG": ".config", "DATA": ".local/share", "STATE": ".local/state", "CACHE": ".cache"}
        environment = {f"XDG_{kind}_HOME": str(home / folder) for kind, folder in folders.items()}
        environment |= {"HOME": str(home), "PATH": f"{BUILD}:" * has_program + os.environ["PATH"]}
        super().__init__(home, [NVIM[version], *arguments], environment, NARROW)

    def expect_place(self, name, line):
        self.expect(rf"{re.escape(name)}:{line}\b")


AT_KERNEL = [f"+call cursor({MATMUL_LINE}, 1) | call search('%13') | normal! zt", str(LENET / KERNEL_GRAPH)]
AT_OPTIMIZED = [f"+{OPTIMIZED_MATMUL_LINE}", str(LENET / OPTIMIZED)]


@pytest.mark.parametrize(("branch", "version"), [("main", "0.12"), ("master", "0.10")])
def test_nvim_treesitter_colours_a_dump_without_irnav(tmp_path, url, branch, version):
    init = on_runtimepath(plugin(f"nvim-treesitter-{branch}")) + PROBE_COLOUR.format("@function.call")
    init += snippet("grammar.md", f"nvim-treesitter, branch `{branch}`", "lua").replace("URL", url)
    with Neovim(tmp_path, init, version=version, has_program=False) as neovim:
        neovim.expect(":[01]")
        neovim.type(":TSInstall mindir\r")
        neovim.expect("Language installed|has been installed")
    with Neovim(tmp_path, init, *AT_KERNEL, version=version, has_program=False) as neovim:
        neovim.expect(COLOURED_OPERATOR, colours=True)


def expect_the_whole_plugin(neovim):
    neovim.expect(COLOURED_OPERATOR, colours=True)
    neovim.type(":echo 'parsed' . get(b:, 'ts_highlight')\r")
    neovim.expect("parsedv:true")
    neovim.type("gd")
    neovim.expect_place(KERNEL_GRAPH, RELU_LINE)
    neovim.type(":help irnav-keys\r")
    neovim.expect("irnav.txt")


@pytest.mark.parametrize("options", ["", ", opts = { fold_frames = false }"])
def test_one_line_for_lazy_nvim(tmp_path, url, options):
    spec = (
        snippet("neovim.md", "lazy.nvim and LazyVim", "lua")
        .replace("URL", url)
        .replace('" }', f'"{options} }}')
    )
    init = on_runtimepath(plugin("lazy.nvim")) + f"require('lazy').setup({{ {spec} }})\n"
    with Neovim(tmp_path, init) as neovim:
        parser = tmp_path / ".local/share/nvim/lazy/irnav/build/parser/mindir.so"
        eventually(parser.exists, neovim.screen)
    with Neovim(tmp_path, init + PROBE_COLOUR.format("@function.call"), *AT_KERNEL) as neovim:
        neovim.expect("# In file" if options else r"# \d+ frames")
        expect_the_whole_plugin(neovim)


def test_one_line_for_vim_pack(tmp_path, url):
    init = snippet("neovim.md", "vim.pack and others", "lua").replace("URL", url)
    init += PROBE_COLOUR.format("@function.call")
    with Neovim(tmp_path, init) as neovim:
        neovim.expect("Proceed")
        neovim.type("y")
        neovim.expect(":[01]", retry=lambda: neovim.type("\r"))
        neovim.type(":Irnav build\r")
        neovim.expect("Process exited 0")
    with Neovim(tmp_path, init, *AT_KERNEL) as neovim:
        expect_the_whole_plugin(neovim)


@pytest.mark.parametrize("version", NVIM)
def test_the_language_client_alone(tmp_path, version):
    init = snippet("neovim.md", "Without the plugin", "lua") + PROBE_COLOUR.format("@lsp.type.function")
    with Neovim(tmp_path, init, *AT_KERNEL, version=version) as neovim:
        neovim.expect(COLOURED_OPERATOR, colours=True)
        neovim.type("gd")
        neovim.expect_place(KERNEL_GRAPH, RELU_LINE)
        neovim.type("[s")
        neovim.expect(r"hwopt\w+\.ir:\d+")


PICKERS = {
    "fzf-lua": (["fzf-lua"], "require('fzf-lua').register_ui_select()"),
    "telescope": (
        ["telescope.nvim", "telescope-ui-select.nvim", "plenary.nvim"],
        "require('telescope').setup() require('telescope').load_extension('ui-select')",
    ),
}


@pytest.mark.parametrize("picker", PICKERS)
def test_a_stage_is_picked_with(tmp_path, picker):
    names, set_up = PICKERS[picker]
    with Neovim(tmp_path, on_runtimepath(ROOT, *map(plugin, names)) + set_up, *AT_OPTIMIZED) as neovim:
        neovim.expect_place(OPTIMIZED, OPTIMIZED_MATMUL_LINE)
        neovim.type("\\s")
        neovim.expect("type_inference")
        neovim.expect(r"\+added -removed ~changed")
        neovim.type("graph_build")
        neovim.expect(r"\b1 ?/ ?\d\d")
        neovim.type("\r")
        neovim.expect_place(KERNEL_GRAPH, MATMUL_LINE)


def test_lazyvim_parses_no_large_dump(tmp_path):
    for name in ["LazyVim", "snacks.nvim", "nvim-treesitter-main"]:
        (tmp_path / "plugins").mkdir(exist_ok=True)
        (tmp_path / "plugins" / name.removesuffix("-main")).symlink_to(plugin(name))
    # As if nvim-treesitter had installed the parser: only then does LazyVim fold with it.
    site = tmp_path / ".local/share/nvim/site"
    shutil.copytree(BUILD / "parser", site / "parser")
    shutil.copytree(ROOT / "queries/mindir", site / "queries/mindir")
    init = f"""
    {on_runtimepath(plugin("lazy.nvim"))}
    require("lazy").setup({{
      spec = {{
        {{ "LazyVim/LazyVim", import = "lazyvim.plugins",
           opts = {{ colorscheme = "default", news = {{ lazyvim = false }} }} }},
        {{ "nvim-treesitter/nvim-treesitter", opts = function(_, opts) opts.ensure_installed = {{}} end }},
        {{ name = "irnav", dir = "{ROOT}" }},
      }},
      defaults = {{ cond = function(plugin) return vim.uv.fs_stat(plugin.dir) ~= nil end }},
      dev = {{ path = "{tmp_path}/plugins", patterns = {{ "" }} }},
      install = {{ missing = false }},
    }})
    """
    large = tmp_path / "00_large_0000.ir"
    large.write_text((LENET / KERNEL_GRAPH).read_text() * 30)
    last_parsed_line = "vim.treesitter.get_parser():parse(true)[1]:root():end_() + 0"
    report = f":lua print('parsed', {last_parsed_line}, vim.wo.foldmethod)\r"
    with Neovim(tmp_path, init, f"+{MATMUL_LINE}", str(large)) as neovim:
        neovim.expect(r"# \d+ frames")
        neovim.type(report)
        neovim.expect("parsed 1 manual")
        # A small dump is parsed, which shows that the probe works.
        neovim.type(f":edit +{MATMUL_LINE} {LENET / KERNEL_GRAPH}\r")
        neovim.expect_place(KERNEL_GRAPH, MATMUL_LINE)
        neovim.expect(r"parsed \d{4} expr", retry=lambda: neovim.type(report))
        neovim.expect(r"# \d+ frames")
