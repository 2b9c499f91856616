"""`history` through real IREE logs against their `index`, and how `stages` grows with the functions."""

import re
import subprocess
import tempfile
from pathlib import Path

from timing import Paired, command, paired

ROOT = Path(__file__).resolve().parent.parent
PIPELINE = "builtin.module(func.func(cse),symbol-dce,func.func(convert-arith-to-llvm))"


def iree_log(model: str) -> Path:
    made = subprocess.run(
        [ROOT / "scripts/make-iree-log", model], check=True, stdout=subprocess.PIPE, text=True
    )
    return Path(made.stdout.strip())


def history_against_index(irnav: Path, log: Path) -> Paired:
    """Each is a new process, so the history is the first. It is that of the model's first matrix product."""
    with log.open() as lines:
        line = next(
            number for number, text in enumerate(lines, 1) if re.search("= stablehlo.dot_general", text)
        )
    return paired(command(irnav, "history", f"{log}:{line}"), command(irnav, "index", log), pairs=5)


def log_of_functions(count: int, log: Path) -> Path:
    function = (
        "func.func @f{}(%a: f32) -> f32 {{\n  %0 = arith.mulf %a, %a : f32\n  %1 = arith.mulf %a, %a : f32\n"
        "  %2 = arith.addf %0, %1 : f32\n  return %2 : f32\n}}\n"
    )
    program = "".join(function.format(index) for index in range(count))
    with log.open("w") as errors:
        words = ["mlir-opt-19", f"--pass-pipeline={PIPELINE}", "--mlir-print-ir-after-all", "-o", "/dev/null"]
        subprocess.run(words, input=program, stderr=errors, text=True, check=True)
    return log


def stages_of_four_times_the_functions(irnav: Path) -> Paired:
    with tempfile.TemporaryDirectory() as folder:
        large, small = (log_of_functions(count, Path(folder, f"{count}.log")) for count in (2000, 500))
        return paired(command(irnav, "stages", large), command(irnav, "stages", small), pairs=5)
