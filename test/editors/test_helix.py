"""Real Helix in an 80-column terminal, configured by `irnav setup helix` and nothing else but a theme."""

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
    NARROW,
    OPTIMIZED,
    OPTIMIZED_MATMUL_LINE,
    RELU_LINE,
    Terminal,
    children_of,
    column_of,
    eventually,
    publish,
    run,
    snippet,
)

IRNAV = BUILD / "irnav"
SCOPES = ["variable", "variable.parameter", "function", "type", "comment", "keyword"]
COLOURS = {scope: 101 + number for number, scope in enumerate(SCOPES)}

# The menu scrolls, so an action is reached by its place in it.
ACTIONS = [
    "History of this node",
    "Next stage that changes this node",
    "Previous stage that changed this node",
    "This node on other ranks and in other runs",
    "Trace its inputs",
    "Trace its users",
    "Python source of this node",
    "Diff with the stage before",
    "Compact view of this stage",
    "List the stages",
]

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


def write_theme(config):
    (config / "themes").mkdir(parents=True)
    (config / "config.toml").write_text(CONFIG)
    theme = [f'"{scope}" = "#0000{blue:02x}"' for scope, blue in COLOURS.items()]
    (config / "themes/probe.toml").write_text("\n".join([*theme, '"ui.selection" = { bg = "gray" }']))


class Helix(Terminal):
    def __init__(self, folder, place, languages=""):
        config = folder / "helix"
        write_theme(config)
        (config / "languages.toml").write_text(languages)
        environment = {"XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
        run(IRNAV, "setup", "helix", env={**os.environ, **environment})
        self.log = config / "helix.log"
        super().__init__(folder, ["hx", place], environment, NARROW)
        self.expect(r"\d+:\d+ +\d+ char")

    def jump(self, keys, name, line):
        """Keys typed before the server has started only bring a message, so they are typed again."""
        self.type(keys)
        self.expect(
            rf"{re.escape(name)} +{line}:\d+ ",
            retry=lambda: "No configured language server" in self.screen() and self.type(keys),
        )

    def choose_action(self, title):
        self.type(" a")
        self.expect("History of this node", retry=lambda: "No " in self.screen() and self.type(" a"))
        self.type("\x0e" * next(row for row, each in enumerate(ACTIONS) if each.startswith(title)) + "\r")
        if title in ["Compact view", "List the stages"]:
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
        helix.choose_action("List the stages")
        helix.type("/graph_build\r")
        helix.jump("gd", KERNEL_GRAPH, MATMUL_LINE)


def test_the_compact_view_opens_on_the_node(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE, "%13")) as helix:
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)
        helix.choose_action("Compact view")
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


def test_the_compact_view_is_coloured(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE, "%13")) as helix:
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)
        helix.choose_action("Compact view")
        for scope, text in [("variable", "%14"), ("function", "MatMul"), ("type", "Float32")]:
            helix.expect(rf"38;2;0;0;{COLOURS[scope]}m{text}", colours=True)


def test_hover_starts_with_the_python_line(tmp_path):
    with Helix(tmp_path, place(KERNEL_GRAPH, MATMUL_LINE, "%13")) as helix:
        helix.jump("gd", KERNEL_GRAPH, RELU_LINE)
        helix.type(" k")
        helix.expect(r"train\.py:\d+ +x = self\.relu.*\n.*%13 = ReLU +Float32 \(4, 120\)")


def test_the_next_stage_that_changes_the_node(tmp_path):
    with Helix(tmp_path, place(OPTIMIZED, OPTIMIZED_MATMUL_LINE, "%14")) as helix:
        helix.jump("gd", OPTIMIZED, 262)
        helix.choose_action("Next stage that changes")
        helix.expect(r"add_recomputation_0033\.ir +262:")


def test_the_node_in_another_run(tmp_path):
    name = "graph_build_0_0094.ir"
    with Helix(tmp_path, f"{BUILD}/examples/precision-a/dump/{name}:1") as helix:
        helix.type("/= PrimFunc_MatMul\r")
        helix.choose_action("This node on other ranks")
        helix.expect(r"runs/precision-b/train\.py")
        helix.expect(r"graph_build_0_0094\.ir +57:")


def test_the_grammar_alone_as_the_manual_says(tmp_path):
    url = publish(tmp_path / "published")
    config = tmp_path / ".config/helix"
    write_theme(config)
    languages = snippet("grammar.md", "Helix", "toml").replace("URL", url)
    (config / "languages.toml").write_text('use-grammars = { only = ["mindir"] }\n' + languages)
    environment = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(config.parent)}
    run("bash", "-ec", snippet("grammar.md", "Helix", "sh"), env={**os.environ, **environment})
    with Terminal(tmp_path, ["hx", place(KERNEL_GRAPH, MATMUL_LINE, "%13")], environment, NARROW) as helix:
        helix.expect(rf"38;2;0;0;{COLOURS['function']}mPrimFunc_MatMul", colours=True)
