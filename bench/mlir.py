"""Time to the first definition and peak memory, beside mlir-lsp-server, on 200,000 operations.

Both servers get the same LSP messages, in alternating turns. The clock runs from the start of the process
to the answer, and the answers must agree.

    python3 bench/mlir.py BUILD
"""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from lsp_client import LanguageServer, opening, place_of

ROOT = Path(__file__).resolve().parent.parent
PEER = "mlir-lsp-server-19"
FUNCTIONS = 200
LOOPS = 37
PAIRS = 9


def function(index: int, chance: random.Random) -> list[str]:
    """A thousand operations: loops that load, compute and store."""
    memref = "memref<128x64xf32>"
    lines = [f"func.func @kernel{index}(%a: {memref}, %b: {memref}, %from: index, %to: index) {{"]
    for _ in range(LOOPS):
        lines.append("scf.for %i = %from to %to step %to {")
        lines += [f"%v{value} = memref.load %a[%i, %from] : {memref}" for value in range(4)]
        for value in range(4, 25):
            op = chance.choice(["addf", "mulf", "subf", "maximumf"])
            lines.append(f"%v{value} = arith.{op} %v{value - 1}, %v{chance.randrange(value)} : f32")
        lines += [f"memref.store %v24, %b[%i, %from] : {memref}", "}"]
    return [*lines, "return", "}"]


def many_functions() -> list[str]:
    chance = random.Random(1)
    return [line for index in range(FUNCTIONS) for line in function(index, chance)]


def one_function() -> list[str]:
    """The hard case: the function is the file, and no name repeats."""
    chance = random.Random(1)
    count = FUNCTIONS * 1000
    body = [
        f"%v{n} = arith.addf %v{n - 1}, %v{chance.randrange(max(n - 50, 0), n)} : f32"
        for n in range(1, count)
    ]
    store = f"memref.store %v{count - 1}, %m[] : memref<f32>"
    return ["func.func @f(%v0: f32, %m: memref<f32>) {", *body, store, "return", "}"]


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    answer: list[tuple[int, int]]


def first_definition(command: list[str], path: Path) -> Run:
    lines = path.read_text().splitlines()
    line = max(number for number, text in enumerate(lines) if "memref.store" in text)
    character = lines[line].index("%")
    message = opening(path)
    start = time.perf_counter()
    with LanguageServer(*command) as server:
        server.send(message)
        answer = server.definitions(path, line, character)
        seconds = time.perf_counter() - start
        # The memory is that of the whole index, which references need.
        context = {"context": {"includeDeclaration": False}}
        if not server.ask("textDocument/references", place_of(path, line, character) | context):
            raise SystemExit(f"{command[0]} found no references")
        return Run(seconds, server.peak_bytes(), answer)


def compare(build: Path, name: str, program: list[str], *options: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.mlir"
        subprocess.run(["mlir-opt-19", "-o", path, *options], input="\n".join(program).encode(), check=True)
        pairs = [
            (
                first_definition([str(build / "irnav"), "lsp"], path),
                first_definition([PEER, "--log=error"], path),
            )
            for _ in range(PAIRS)
        ]
    if any(not ours.answer or ours.answer != theirs.answer for ours, theirs in pairs):
        raise SystemExit(f"the servers disagree: {pairs[0]}")

    def row(measure: str, values: list[float], unit: str, must: int | None = None) -> dict[str, Any]:
        value = round(statistics.median(values), 1)
        return {"measure": f"MLIR, {name}: {measure}", "value": value, "unit": unit, "must": must}

    return [
        row("first definition", [ours.seconds * 1000 for ours, _ in pairs], " ms"),
        row("first definition, mlir-lsp-server", [theirs.seconds * 1000 for _, theirs in pairs], " ms"),
        row("times sooner", [theirs.seconds / ours.seconds for ours, theirs in pairs], "x", 10),
        row("peak memory", [ours.peak_bytes / 1e6 for ours, _ in pairs], " MB"),
        row("peak memory, mlir-lsp-server", [theirs.peak_bytes / 1e6 for _, theirs in pairs], " MB"),
        row("times less memory", [theirs.peak_bytes / ours.peak_bytes for ours, theirs in pairs], "x", 10),
    ]


def measure(build: Path) -> list[dict[str, Any]]:
    if shutil.which(PEER) is None:
        subprocess.run(["bash", "-c", ". scripts/lib.sh && need_debian mlir-19-tools"], cwd=ROOT, check=True)
    return [
        *compare(build, "200 functions", many_functions()),
        *compare(build, "200 functions, generic", many_functions(), "--mlir-print-op-generic"),
        *compare(build, "one function", one_function()),
    ]


if __name__ == "__main__":
    for result in measure(Path(sys.argv[1])):
        print(f"{result['measure']:64} {result['value']:8}{result['unit']}")
