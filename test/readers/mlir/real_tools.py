"""The real mlir-opt, the pipelines that the tests run through it, and irnav as a server."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
sys.path.insert(0, str(ROOT / "bench"))
from lsp_client import LanguageServer  # noqa: E402

IRNAV = os.environ.get("IRNAV", str(ROOT / "build/irnav"))

TO_LLVM = [
    "func.func(loop-invariant-code-motion)",
    "func.func(cse)",
    "convert-scf-to-cf",
    "func.func(canonicalize)",
    "finalize-memref-to-llvm",
    "convert-math-to-llvm",
    "convert-arith-to-llvm",
    "convert-func-to-llvm",
    "convert-cf-to-llvm",
    "reconcile-unrealized-casts",
    "llvm.func(cse)",
    "canonicalize",
]
PIPELINES = {
    "mlp": [
        "func.func(cse)",
        "inline",
        "func.func(linalg-generalize-named-ops)",
        "func.func(linalg-fuse-elementwise-ops)",
        "one-shot-bufferize{bufferize-function-boundaries "
        "function-boundary-type-conversion=identity-layout-map}",
        "func.func(canonicalize)",
        "func.func(convert-linalg-to-loops)",
        *TO_LLVM,
    ],
    "control": ["func.func(cse)", "func.func(canonicalize)", "symbol-dce", "inline", "sccp", *TO_LLVM],
    "stencil": [
        "func.func(affine-loop-invariant-code-motion)",
        "func.func(affine-scalrep)",
        "func.func(affine-loop-tile{tile-size=8})",
        "func.func(affine-loop-unroll{unroll-factor=2})",
        "func.func(canonicalize)",
        "func.func(lower-affine)",
        *TO_LLVM,
    ],
}


def program(name):
    return HERE / "programs" / f"{name}.mlir"


def mlir_opt(path, passes, *flags, fails=False):
    """Standard error and standard output together, as `2>&1` leaves them."""
    command = ["mlir-opt-19", path, f"--pass-pipeline=builtin.module({','.join(passes)})", *flags]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert (done.returncode != 0) == fails, done.stdout[-2000:]
    return done.stdout


class Irnav(LanguageServer):
    def __init__(self):
        super().__init__(IRNAV, "lsp")

    def call(self, method, **arguments):
        plain = {key: str(value) if isinstance(value, Path) else value for key, value in arguments.items()}
        return self.ask("irnav/call", {"method": method, "arguments": plain})
