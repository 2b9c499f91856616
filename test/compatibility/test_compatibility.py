"""What programs may rely on: methods, arguments, flags, result keys and exit codes.

`python3 test_compatibility.py` adds whatever is new to pinned.txt. Nothing is ever taken out of it.

The `key` lines come from the field lists, so they cover every key. The `result` lines are keys that real
answers of the first release had, and that the calls below must still give.
"""

import contextlib
import functools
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


@functools.cache
def methods():
    return json.loads(irnav("commands --keys --json").stdout)


def declared_interface():
    facts = set()
    for method in methods():
        facts |= {f"method {method['name']}", f"answer {method['name']}: {method['result']}"}
        for argument in method["arguments"]:
            need = "required" if argument["required"] else "optional"
            facts.add(f"argument {method['name']} {argument['name']} {argument['type']} {need}")
        for record in method.get("records", []):
            facts |= {f"key {record['name']}: all of {base}" for base in record["extends"]}
            facts |= {f"key {record['name']}.{key['name']}: {key['type']}" for key in record["keys"]}
    for command in re.findall(r"^  ([a-z][a-z-]+) ", irnav("--help").stdout, re.MULTILINE):
        options = re.findall(r"^  (--[a-z-]+)", irnav(f"{command} --help").stdout, re.MULTILINE)
        facts |= {f"command {command}", *(f"flag {command} {flag}" for flag in options)}
    return facts


def keys_in_real_answers():
    facts = set()
    with running_daemon() as socket:
        for call in CALLS:
            result = json.loads(irnav(f"{call} --json".format(socket=socket)).stdout)
            facts |= {f"result {key}" for key in keys_of(result, call.split()[0])}
    return facts


def pinned():
    return set(PINNED.read_text().splitlines())


@pytest.fixture(scope="module")
def today():
    return declared_interface()


def test_nothing_pinned_is_gone(today):
    assert sorted(pinned() - today - keys_in_real_answers()) == []


def test_no_released_method_needs_a_new_argument(today):
    released = pinned()
    new = [fact for fact in today - released if fact.endswith(" required")]
    assert [fact for fact in new if f"method {fact.split()[1]}" in released] == []


def test_every_method_and_key_is_pinned(today):
    unpinned = [fact for fact in today - pinned() if fact.startswith(("method ", "answer ", "key "))]
    assert sorted(unpinned) == [], "run python3 test/compatibility/test_compatibility.py"


def test_no_record_shares_its_name_or_repeats_a_key():
    listed = [record for method in methods() for record in method.get("records", [])]
    records = {record["name"]: record for record in listed}
    assert [record["name"] for record in listed if record != records[record["name"]]] == []

    def all_keys(record):
        inherited = [key for base in record["extends"] for key in all_keys(records[base])]
        return inherited + [key["name"] for key in record["keys"]]

    for record in records.values():
        assert sorted(all_keys(record)) == sorted(set(all_keys(record))), record["name"]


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
    PINNED.write_text("".join(f"{fact}\n" for fact in sorted(pinned() | declared_interface())))
