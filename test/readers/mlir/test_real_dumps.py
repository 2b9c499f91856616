"""irnav on what the real mlir-opt writes: trees and logs, before and after, custom and generic."""

import re

import pytest
from real_tools import PIPELINES, Irnav, LanguageServer, mlir_opt, program

from lsp_client import opening  # isort: skip (real_tools puts it on the path)

FORMS = {
    "custom": [],
    "generic": ["--mlir-print-op-generic"],
    "located": ["--mlir-print-debuginfo"],
}
ONE_THREAD = "--mlir-disable-threading"


@pytest.fixture(scope="module")
def irnav():
    with Irnav() as server:
        yield server


def tree(folder, name, *flags):
    mlir_opt(
        program(name),
        PIPELINES[name],
        "--mlir-print-ir-after-all",
        f"--mlir-print-ir-tree-dir={folder}",
        *flags,
    )
    return folder


def log(path, name, *flags):
    path.write_text(mlir_opt(program(name), PIPELINES[name], *flags))
    return path


def by_track(stages):
    tracks = {}
    for stage in stages:
        tracks.setdefault(stage["track"], []).append((stage["name"], stage["changed"]))
    return tracks


def stage_of(irnav, path, track, name):
    return next(
        each for each in irnav.call("stages", path=path) if (each["track"], each["name"]) == (track, name)
    )


def node_in(irnav, stage, op):
    node = irnav.call("find", path=f"{stage['path']}:{stage['line']}", op=op)[0]
    return {"path": node["path"], "line": node["line"]}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", PIPELINES)
def test_everything_is_understood_and_a_log_tells_what_a_tree_does(irnav, tmp_path, name, form):
    folder = tree(tmp_path / "tree", name, *FORMS[form])
    after = log(tmp_path / "after.log", name, "--mlir-print-ir-after-all", ONE_THREAD, *FORMS[form])
    before = log(tmp_path / "before.log", name, "--mlir-print-ir-before-all", *FORMS[form])
    for path in (folder, after, before):
        findings = irnav.call("check", path=path)
        assert (findings["unparsed"], findings["unresolved"]) == ([], [])
    for path in (after, before):
        assert len(irnav.call("stages", path=path)) == path.read_text().count("IR Dump") + 1
    *dumps, output = irnav.call("stages", path=after)
    assert (output["name"], output["changed"]) == ("output", False)
    assert by_track(dumps) == by_track(irnav.call("stages", path=folder))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", PIPELINES)
def test_nothing_changes_between_one_pass_and_the_next(irnav, tmp_path, name, form):
    """Even where one dump is of a function and the other of its module, with aliases and other numbers."""
    passes = [each for each in PIPELINES[name] if each != "inline"]  # it runs passes inside its own
    folder = tmp_path / "tree"
    mlir_opt(
        program(name),
        passes,
        "--mlir-print-ir-before-all",
        "--mlir-print-ir-after-all",
        f"--mlir-print-ir-tree-dir={folder}",
        *FORMS[form],
    )
    stages = irnav.call("stages", path=folder)
    last = {}
    compared = 0
    for stage in stages:
        track = stage["track"]
        if stage["name"].startswith("before "):
            # What a function's last pass left, the module shows next; and the other way round.
            earlier = (
                [each for name, each in last.items() if name != "main"]
                if track == "main"
                else [last.get(track) or last.get("main")]
            )
            for each in filter(None, earlier or [last.get("main")]):
                difference = irnav.call("diff", **{"from": each["path"], "to": stage["path"]})
                assert difference["summary"] == "", (each["path"], stage["path"])
                compared += 1
        elif track == "main":
            last = {track: stage}
        else:
            last[track] = stage
    assert compared > 15


@pytest.mark.parametrize("form", ["custom", "generic"])
@pytest.mark.parametrize(
    ("name", "passes"), [("syntax", 0), *((name, n) for name in PIPELINES for n in (0, 7, 99))]
)
def test_values_and_blocks_are_defined_where_the_real_parser_says(irnav, tmp_path, name, passes, form):
    path = tmp_path / "dump.mlir"
    path.write_text(mlir_opt(program(name), PIPELINES.get(name, [])[:passes], *FORMS[form]))
    compared = 0
    with LanguageServer("mlir-lsp-server-19", "--log=error") as oracle:
        oracle.send(opening(path))
        for line, text in enumerate(path.read_text().splitlines()):
            for use in re.finditer(r"[%^]\w+", text.split("//")[0]):
                expected = oracle.definitions(path, line, use.start())
                if not expected:
                    continue
                found = irnav.call("definition", path=path, line=line + 1, column=use.start() + 1)
                assert [(each["line"] - 1, each["column"] - 1) for each in found] == expected, text
                compared += 1
    assert compared > 40


@pytest.mark.parametrize("form", FORMS)
def test_history_runs_through_functions_and_modules_down_to_llvm(irnav, tmp_path, form):
    folder = tree(tmp_path, "mlp", *FORMS[form])
    history = irnav.call(
        "history", **node_in(irnav, stage_of(irnav, folder, "@forward", "cse"), "arith.addf")
    )
    assert history[-1]["relation"] != "gone"
    assert history[-1]["op"] == "llvm.fadd"


def test_locations_lead_out_of_a_function_that_was_inlined(irnav, tmp_path):
    folder = tree(tmp_path, "mlp", *FORMS["located"])
    history = irnav.call("history", **node_in(irnav, stage_of(irnav, folder, "@relu", "cse"), "maximumf"))
    assert history[-1]["op"] == "llvm.intr.maximum"


def test_locations_lead_from_linalg_to_its_loops(irnav, tmp_path):
    folder = tree(tmp_path, "mlp", *FORMS["located"])
    loops = stage_of(irnav, folder, "@forward", "convert-linalg-to-loops")
    fill = node_in(irnav, stage_of(irnav, folder, "@forward", "cse"), "linalg.fill")
    assert "scf.for" in {match["op"] for match in irnav.call("follow", to=loops["path"], **fill)}


def test_a_hoisted_operation_counts_as_a_change(irnav, tmp_path):
    folder = tree(tmp_path, "control")
    assert stage_of(irnav, folder, "@stats", "loop-invariant-code-motion")["changed"]


def test_source_comes_from_locations(irnav, tmp_path):
    folder = tree(tmp_path, "mlp", *FORMS["located"])
    frames = irnav.call(
        "source", **node_in(irnav, stage_of(irnav, folder, "main", "inline"), "arith.maximumf")
    )
    lines = program("mlp").read_text().splitlines()
    assert [re.search(r"= (\S+)", lines[frame["line"] - 1])[1] for frame in frames] == [
        "arith.maximumf",
        "func.call",
    ]


def test_trace_crosses_regions_blocks_and_calls(irnav, tmp_path):
    path = tmp_path / "control.mlir"
    path.write_text(mlir_opt(program("control"), []))
    start = irnav.call("find", path=path, op="func.call")[-1]
    ops = {node.get("op") for node in irnav.call("trace", path=path, line=start["line"], depth=50)}
    assert {"scf.for", "scf.if", "arith.select", "arith.mulsi_extended", "memref.load"} <= ops


def test_a_failed_pass_leaves_a_usable_log(irnav, tmp_path):
    source = tmp_path / "bad.mlir"
    source.write_text(
        "func.func @f(%a: f32) -> f32 {\n  %b = arith.addf %a, %a : f32\n  return %b : f32\n}\n"
    )
    path = tmp_path / "failed.log"
    path.write_text(
        mlir_opt(source, ["cse", "transform-interpreter"], "--mlir-print-ir-after-all", fails=True)
    )
    assert [stage["name"] for stage in irnav.call("stages", path=path)] == [
        "cse",
        "transform-interpreter (failed)",
    ]
    assert irnav.call("check", path=path)["unparsed"] == []
