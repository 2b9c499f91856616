"""What programs may rely on: methods, arguments, flags, result keys and exit codes.

`python3 test_compatibility.py` adds whatever is new to pinned.txt. Nothing is ever taken out of it.
"""

import contextlib
import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
PINNED = HERE / "pinned.txt"

EARLY = "lenet/dump/01_type_inference_0001.ir"
MIDDLE = "lenet/dump/opt_pass_2_opt_a_0016.ir"
KERNEL = "lenet/dump/graph_build_0_0136.ir"
PARALLEL = "parallel-mlp/dump/rank_0/step_parallel_end_0020.ir"
CALLS = [
    "hello",
    "commands",
    "index lenet",
    "check shape-error",
    "stages lenet",
    f"definition {KERNEL}:207",
    f"references {KERNEL}:207",
    f"references {KERNEL}:12 --all-stages",
    f"describe {KERNEL}:207",
    f"describe {PARALLEL}:72",
    f"follow {MIDDLE}:275 --to {KERNEL}",
    f"next-stage {EARLY}:5058",
    f"previous-stage {MIDDLE}:275",
    f"history {MIDDLE}:275",
    f"diff {EARLY} {MIDDLE} --pairs",
    "diff precision-a/dump precision-b/dump",
    f"trace {KERNEL}:207",
    "explain shape-error",
    "calls control-flow/dump/01_type_inference_0001.ir:151",
    f"source {KERNEL}:207",
    f"find {KERNEL} --op MatMul",
    f"ops {KERNEL}",
    f"scopes {KERNEL}",
    f"comm {PARALLEL}",
    f"graph {KERNEL}:207",
    f"show {KERNEL}",
    f"outline {KERNEL}",
    f"tokens {KERNEL} --first 207 --last 208",
    "render hello",
    "status --socket {socket}",
]


def irnav(line):
    return subprocess.run(
        [BUILD / "irnav", *line.split()],
        cwd=BUILD / "examples",
        capture_output=True,
        text=True,
        check=False,
    )


@contextlib.contextmanager
def running_daemon():
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder) / "socket"
        with subprocess.Popen([BUILD / "irnav", "serve", "--socket", socket]) as daemon:
            try:
                while irnav(f"status --socket {socket}").returncode != 0:
                    assert daemon.poll() is None
                    time.sleep(0.02)
                yield socket
            finally:
                daemon.terminate()


def keys_of(value, path):
    if isinstance(value, list):
        yield f"{path} list"
        for item in value:
            yield from keys_of(item, f"{path}[]")
    elif isinstance(value, dict):
        yield f"{path} map"
        # Maps whose keys come from the dump.
        if not path.endswith((".attributes", ".counts")):
            for key, item in value.items():
                yield from keys_of(item, f"{path}.{key}")
    elif value is not None:
        yield f"{path} {type(value).__name__}"


def todays_interface():
    facts = set()
    for method in json.loads(irnav("commands --json").stdout):
        facts.add(f"method {method['name']}")
        for argument in method["arguments"]:
            need = "required" if argument["required"] else "optional"
            facts.add(f"argument {method['name']} {argument['name']} {argument['type']} {need}")
    for command in re.findall(r"^  ([a-z][a-z-]+) ", irnav("--help").stdout, re.MULTILINE):
        options = re.findall(r"^  (--[a-z-]+)", irnav(f"{command} --help").stdout, re.MULTILINE)
        facts |= {f"command {command}", *(f"flag {command} {flag}" for flag in options)}
    with running_daemon() as socket:
        for call in CALLS:
            result = json.loads(irnav(f"{call} --json".format(socket=socket)).stdout)
            facts |= {f"result {key}" for key in keys_of(result, call.split()[0])}
    return facts


def pinned():
    return set(PINNED.read_text().splitlines())


@pytest.fixture(scope="module")
def today():
    return todays_interface()


def test_nothing_pinned_is_gone(today):
    assert sorted(pinned() - today) == []


def test_no_released_method_needs_a_new_argument(today):
    released = pinned()
    new = [fact for fact in today - released if fact.endswith(" required")]
    assert [fact for fact in new if f"method {fact.split()[1]}" in released] == []


def test_every_method_has_its_results_pinned(today):
    methods = {fact.split()[1] for fact in today if fact.startswith("method ")}
    assert methods == {call.split()[0].replace("-", "_") for call in CALLS}


@pytest.mark.parametrize(
    ("line", "status"),
    [
        (f"definition {KERNEL}:207", 0),
        (f"diff {KERNEL} {KERNEL}", 0),
        ("check lenet", 0),
        ("--version", 0),
        (f"find {KERNEL} --op NoSuchOperator", 1),
        (f"definition {KERNEL}:2", 1),
        (f"diff {EARLY} {MIDDLE}", 1),
        ("check shape-error", 1),
        ("definition missing.ir:1", 2),
        ("definition lenet/train.py:1", 2),
        (f"definition {KERNEL}", 2),
        (f"trace {KERNEL}:207 --depth many", 2),
        ("no-such-command", 2),
    ],
)
def test_exit_status(line, status):
    result = irnav(line)
    assert result.returncode == status
    if status == 2:
        assert result.stdout == ""
        assert result.stderr.startswith("irnav: ")
        assert result.stderr.count("\n") == 1


if __name__ == "__main__":
    PINNED.write_text("".join(f"{fact}\n" for fact in sorted(pinned() | todays_interface())))
