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
from typing import Any

from lsp_client import LanguageServer, opening

ROOT = Path(__file__).resolve().parent.parent
PEER = "mlir-lsp-server-19"
FUNCTIONS = 200
LOOPS = 37
PAIRS = 5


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


def write_program(path: Path) -> None:
    chance = random.Random(1)
    source = "\n".join(line for index in range(FUNCTIONS) for line in function(index, chance))
    subprocess.run(["mlir-opt-19", "-o", path], input=source.encode(), check=True)


def first_definition(command: list[str], path: Path) -> tuple[float, int, list[tuple[int, int]]]:
    lines = path.read_text().splitlines()
    line = max(number for number, text in enumerate(lines) if "memref.store" in text)
    message = opening(path)
    start = time.perf_counter()
    with LanguageServer(*command) as server:
        server.send(message)
        answer = server.definitions(path, line, lines[line].index("%"))
        return time.perf_counter() - start, server.peak_bytes(), answer


def measure(build: Path) -> list[dict[str, Any]]:
    if shutil.which(PEER) is None:
        subprocess.run(["bash", "-c", ". scripts/lib.sh && need_debian mlir-19-tools"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.mlir"
        write_program(path)
        pairs = [
            (
                first_definition([str(Path(build) / "irnav"), "lsp"], path),
                first_definition([PEER, "--log=error"], path),
            )
            for _ in range(PAIRS)
        ]
    if any(not ours[2] or ours[2] != theirs[2] for ours, theirs in pairs):
        raise SystemExit(f"the servers disagree: {pairs[0]}")

    def row(name: str, values: list[float], unit: str, must: int | None = None) -> dict[str, Any]:
        value = round(statistics.median(values), 1)
        return {"measure": f"MLIR, 200,000 operations: {name}", "value": value, "unit": unit, "must": must}

    return [
        row("first definition", [ours[0] * 1000 for ours, _ in pairs], " ms"),
        row("first definition, mlir-lsp-server", [theirs[0] * 1000 for _, theirs in pairs], " ms"),
        row("times sooner", [theirs[0] / ours[0] for ours, theirs in pairs], "x", 10),
        row("peak memory", [ours[1] / 1e6 for ours, _ in pairs], " MB"),
        row("peak memory, mlir-lsp-server", [theirs[1] / 1e6 for _, theirs in pairs], " MB"),
        row("times less memory", [theirs[1] / ours[1] for ours, theirs in pairs], "x", 10),
    ]


if __name__ == "__main__":
    for result in measure(Path(sys.argv[1])):
        print(f"{result['measure']:64} {result['value']:8}{result['unit']}")
