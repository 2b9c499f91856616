"""Real Helix in tmux, configured by `irnav setup helix` and nothing else but a theme."""

import json
import os
import re
import signal
from pathlib import Path

import pytest
from support import (
    BUILD,
    KERNEL_GRAPH,
    LENET,
    MATMUL_LINE,
    MLIR,
    MLIR_OF_UNKNOWN_DIALECT,
    OPTIMIZED,
    OPTIMIZED_MATMUL_LINE,
    RELU_LINE,
    Terminal,
    children_of,
    column_of,
    eventually,
    run,
)

IRNAV = BUILD / "irnav"
SCOPES = ["variable", "variable.parameter", "function", "type", "comment", "keyword"]
COLOURS = {scope: 101 + number for number, scope in enumerate(SCOPES)}

CONFIG = """\
theme = "probe"
[editor]
true-color = true
statusline = { left = ["file-base-name", "position"], right = ["primary-selection-length"] }
"""

OTHER_MLIR_SERVER = """\
[language-server.llvm]
command = "mlir-lsp-server-19"

[[language]]
name = "mlir"
scope = "source.mlir"
file-types = ["mlir"]
language-servers = ["llvm"]
"""


class Helix(Terminal):
    def __init__(self, folder, place, languages=""):
        config = folder / "helix"
        (config / "themes").mkdir(parents=True)
        (config / "config.toml").write_text(CONFIG)
        (config / "languages.toml").write_text(languages)
        theme = [f'"{scope}" = "#0000{blue:02x}"' for scope, blue in COLOURS.items()]
        (config / "themes/probe.toml").write_text("\n".join([*theme, '"ui.selection" = { bg = "gray" }']))
        environment = {"XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
        run(IRNAV, "setup", "helix", env={**os.environ, **environment})
        self.log = config / "helix.log"
        super().__init__(folder, ["hx", place], environment)
        self.expect(r"\d+:\d+ +\d+ char")

    def jump(self, keys, name, line):
        """Keys typed before the server has started only bring a message, so they are typed again."""
        self.type(keys)
        self.expect(
            rf"{re.escape(name)} +{line}:\d+ ",
            retry=lambda: "No configured language server" in self.screen() and self.type(keys),
        )

    def choose_action(self, from_last):
        self.type(" a")
        self.expect("List the stages")
        self.type("\x10" * from_last + "\r")
        self.expect(r"\.irnav +\d+:\d+ ")

    def server(self, name="irnav"):
        return eventually(lambda: children_of(self.pid).get(name), self.screen)


def place(name, line, text):
    return f"{LENET / name}:{line}:{column_of(LENET / name, line, text)}"


def test_colours(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE + 1, ":")) as helix:
        for scope, text in [
            ("variable", "%14"),
            ("variable.parameter", "%para4"),
            ("function", "PrimFunc_MatMul"),
            ("type", "Tensor"),
            ("comment", "# Fullname"),
        ]:
            helix.expect(rf"38;2;0;0;{COLOURS[scope]}m{text}", colours=True)
        assert "ERROR" not in helix.log.read_text()


def test_text_objects(tmp_path):
    graph = "subgraph @f(%para1_x) {\n  Return(%para1_x)\n}"
    (tmp_path / "a.ir").write_text(f"# IR entry: @f\n{graph}\n")
    with Helix(tmp_path, "a.ir:3:12") as helix:
        helix.type("mia")
        helix.expect(f" {len('%para1_x')} chars")
        helix.type("maf")
        helix.expect(f" {len(graph)} chars")


def test_definition_and_references(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE, "%13")) as helix:
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)
        helix.type("gr")
        helix.expect(rf"{KERNEL_GRAPH}:{MATMUL_LINE}\b")


def test_stage_jump_and_back(tmp_path):
    start = place(OPTIMIZED, OPTIMIZED_MATMUL_LINE, "%15")
    [match] = json.loads(run(IRNAV, "next-stage", start, "--json"))
    assert match["op"] == "MatMul"
    with Helix(tmp_path, start) as helix:
        helix.jump("gi", Path(match["path"]).name, match["line"])
        helix.jump("gD", OPTIMIZED, OPTIMIZED_MATMUL_LINE)


def test_history_as_a_code_action(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE, "%13")) as helix:
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)
        helix.type(" a")
        helix.expect("(?i)history")
        helix.type("\r")
        helix.expect(r"\.irnav +\d+:\d+ ")
        helix.expect("type_inference")


def test_the_list_of_stages_leads_to_the_node(tmp_path):
    with Helix(tmp_path, place(OPTIMIZED, OPTIMIZED_MATMUL_LINE, "%14")) as helix:
        helix.jump("gd", OPTIMIZED, 262)
        helix.jump("\x0f", OPTIMIZED, OPTIMIZED_MATMUL_LINE)
        helix.choose_action(from_last=1)
        helix.type("/graph_build\r")
        helix.jump("gd", KERNEL_GRAPH, MATMUL_LINE)


def test_the_compact_view_opens_on_the_node(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE, "%13")) as helix:
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)
        helix.choose_action(from_last=2)
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)


def test_lsp_restart_after_a_kill(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE, "%13")) as helix:
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)
        os.kill(helix.server(), signal.SIGKILL)
        helix.expect("Language server exited")
        helix.type(":lsp-restart\r")
        helix.jump("\x0f", KERNEL_GRAPH, MATMUL_LINE)
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)


@pytest.mark.parametrize("languages", ["", OTHER_MLIR_SERVER], ids=["alone", "beside another server"])
def test_mlir_of_an_unknown_dialect(tmp_path, languages):
    (tmp_path / "a.mlir").write_text(MLIR_OF_UNKNOWN_DIALECT)
    with Helix(tmp_path, "a.mlir:4:10", languages) as helix:
        helix.server()
        # The other server may be ready first, and then answers alone.
        helix.expect(r"a\.mlir +3:\d+ ", retry=lambda: helix.type("gd"))


def test_the_other_mlir_server_still_answers(tmp_path):
    (tmp_path / "a.mlir").write_text(MLIR.replace("%0, %arg0 : i32", "%0, %arg0 : i64"))
    with Helix(tmp_path, "a.mlir:3:19", OTHER_MLIR_SERVER) as helix:
        helix.server()
        helix.expect("expects different type")
