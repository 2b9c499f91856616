"""Plain Vim in an 80-column terminal, with only the checkout on 'runtimepath'."""

import os
import re
import shutil

import pytest
from support import (
    BUILD,
    KERNEL_GRAPH,
    LENET,
    MATMUL_LINE,
    MLIR,
    NARROW,
    OPTIMIZED,
    OPTIMIZED_MATMUL_LINE,
    RELU_LINE,
    ROOT,
    Terminal,
    run,
)

VIMRC = f"""
set nocompatible encoding=utf-8 noswapfile laststatus=2 statusline=%t:%l:%c viminfo=
set runtimepath^={ROOT}
filetype plugin on
syntax on
"""
STAGE = """\
# IR entry: @f
subgraph @f(%para1_x) {
  %0(a) = Neg(%para1_x)
  %1(b) = Print("é", %0)
  Return(%1)
}
"""


class Vim(Terminal):
    def __init__(self, folder, path, line=1, vimrc=VIMRC):
        (folder / "vimrc").write_text(vimrc)
        environment = {"HOME": str(folder), "PATH": f"{BUILD}:{os.environ['PATH']}"}
        super().__init__(folder, ["vim", "-u", "vimrc", f"+{line}", str(path)], environment, NARROW)
        self.expect(rf":{line}:\d+")

    def go(self, keys, name, line):
        self.type(keys)
        self.expect(rf"{re.escape(name)}:{line}:\d+ *$")

    def expect_value(self, expression, value):
        self.type(f":echo '<' . {expression} . '>'\r")
        self.expect(re.escape(f"<{value}>"))


@pytest.mark.parametrize(
    ("name", "text", "filetype"),
    [
        ("a.ir", STAGE, "mindir"),
        ("trace_code_graph_0137", STAGE, "mindir"),
        ("train.log", "[INFO] step\n" + STAGE, "mindir"),
        ("excerpt.ir", "  %24(output) = Conv2D(%23, %21)\n", "mindir"),
        ("llvm.ir", "define i32 @f() {\n  %1 = add i32 1, 2\n}\n", ""),
        ("notes.txt", "plain words\n", "text"),
    ],
)
def test_dumps_are_known_by_their_content(tmp_path, name, text, filetype):
    (tmp_path / name).write_text(text)
    with Vim(tmp_path, name) as vim:
        vim.expect_value("&filetype", filetype)


def test_colours_and_folded_frames(tmp_path):
    with Vim(tmp_path, LENET / KERNEL_GRAPH, MATMUL_LINE) as vim:
        vim.expect("# 10 frames")
        for text, group in [
            ("PrimFunc_MatMul", "Operator"),
            ("%14", "Node"),
            ("Tensor", "Type"),
            ("# Full", "Comment"),
        ]:
            vim.type(f"/{text}\r")
            vim.expect_value("synIDattr(synID(line('.'), col('.'), 1), 'name')", f"mindir{group}")


def test_definition_and_references(tmp_path):
    with Vim(tmp_path, LENET / KERNEL_GRAPH, MATMUL_LINE) as vim:
        vim.go("/%13\rgd", KERNEL_GRAPH, RELU_LINE)
        vim.type("grr")
        vim.expect(r"Quickfix List\] irnav references")
        vim.go("\r", KERNEL_GRAPH, MATMUL_LINE)


def test_stepping_and_the_jump_list(tmp_path):
    with Vim(tmp_path, LENET / OPTIMIZED, OPTIMIZED_MATMUL_LINE) as vim:
        vim.go("]s", "opt_pass_15_remove_dup_value_0029.ir", OPTIMIZED_MATMUL_LINE)
        vim.expect(r"^same \| remove_dup_value")
        vim.go("[s", OPTIMIZED, OPTIMIZED_MATMUL_LINE)
        vim.go("2]S", "_0018.ir", OPTIMIZED_MATMUL_LINE)
        vim.go("\x0f", "_0017.ir", OPTIMIZED_MATMUL_LINE)


def test_the_next_change_and_another_run(tmp_path):
    with Vim(tmp_path, LENET / OPTIMIZED, OPTIMIZED_MATMUL_LINE) as vim:
        vim.go("]h", "add_recomputation_0033.ir", OPTIMIZED_MATMUL_LINE)
        vim.go("[h", OPTIMIZED, OPTIMIZED_MATMUL_LINE)
        vim.type(f":edit {BUILD}/examples/precision-a/dump/graph_build_0_0094.ir\r/= PrimFunc_MatMul\r\\r")
        vim.expect_value("expand('%:p:h:h:t')", "precision-b")
        vim.expect_value("matchstr(getline('.'), 'MatMul')", "MatMul")


def test_the_list_of_stages_leads_to_the_node(tmp_path):
    with Vim(tmp_path, LENET / OPTIMIZED, OPTIMIZED_MATMUL_LINE) as vim:
        vim.type("\\s")
        vim.expect("irnav stages")
        vim.go("/graph_build\r\r", KERNEL_GRAPH, MATMUL_LINE)


def test_answers_lead_to_their_places(tmp_path):
    with Vim(tmp_path, LENET / KERNEL_GRAPH, MATMUL_LINE) as vim:
        vim.type("\\h")
        vim.expect("irnav history")
        vim.go("/opt_a\r\r", OPTIMIZED, OPTIMIZED_MATMUL_LINE)
        vim.type("\\c")
        vim.expect("irnav show")
        vim.go("k\r", OPTIMIZED, 262)
        vim.go("\\p", "train.py", 26)
        vim.type(":Irnav\r")
        vim.expect(r"%15 = MatMul")


def test_a_folder_lists_its_stages(tmp_path):
    with Vim(tmp_path, LENET / OPTIMIZED) as vim:
        vim.type(f":edit {LENET}\r")
        vim.expect("Netrw Directory")
        vim.type(":Irnav\r")
        vim.expect("irnav stages")
        vim.go("/graph_build\r\r", KERNEL_GRAPH, 1)


def test_names_stay_text_and_columns_follow_the_file(tmp_path):
    name = "a `touch ran` $(touch ran) '%|!.ir"
    (tmp_path / name).write_text(STAGE, encoding="latin-1")
    with Vim(tmp_path, name, 3) as vim:
        vim.type("grr")
        vim.expect("irnav references")
        vim.go("\r0/%0\rlgd", ".ir", 3)
    assert not (tmp_path / "ran").exists()


def test_mlir_gets_the_keys_without_filetype_plugins(tmp_path):
    (tmp_path / "a.mlir").write_text("// -----// IR Dump After CSE (cse) //----- //\n" + MLIR)
    with Vim(tmp_path, "a.mlir", 5, VIMRC.replace("filetype plugin on", "")) as vim:
        vim.go("f%gd", "a.mlir", 4)


def test_a_symptom_leads_to_the_node_and_to_the_line(tmp_path):
    run_folder = BUILD / "examples/attention"
    with Vim(tmp_path, run_folder / "train.py", 1) as vim:
        vim.type(":Irnav memory\r")
        vim.expect("Peak ")
        vim.go("/ops.softmax\r\r", "train.py", 21)
        vim.type(":Irnav profile\r")
        vim.expect("By kernel")
        vim.type("/By kernel\rj\r")
        vim.expect(r"graph_build_0_\d+\.ir:\d+:3")


def test_problems_are_messages(tmp_path):
    (tmp_path / "a.ir").write_text(STAGE)
    with Vim(tmp_path, "a.ir", 3) as vim:
        vim.type("]s")
        vim.expect("no later stage differs")
        vim.type("xgd")
        vim.expect("unsaved changes")
        vim.type("\ru:let g:irnav_program = 'missing'\rgd")
        vim.expect("the program was not found")


def test_the_tags_of_the_help_are_current(tmp_path):
    shutil.copy(ROOT / "editors/vim/doc/irnav.txt", tmp_path)
    run("vim", "-es", "-u", "NONE", "-c", "helptags .", "-c", "quit", cwd=tmp_path)
    assert (tmp_path / "tags").read_text() == (ROOT / "editors/vim/doc/tags").read_text()
