"""Generates two tensor dumps of 2 GB, and measures `nonfinite` and `diverge` on them.

The fault is in the very last tensor, and all before it differ by rounding, so no shortcut applies.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from timing import Paired, command, paired, peak_of

STEPS, KERNELS, VALUES = 4, 128, 500_000
TYPE = f"<Tensor[Float32], ({VALUES})>"


class Figures(NamedTuple):
    name: str
    against_numpy: Paired
    against_reading: Paired
    peak_bytes: int


def write_graph(rank: Path) -> None:
    lines = ["# IR entry: @kernel_graph0", "# Params:", f"%para1_x: {TYPE}", "subgraph @kernel_graph0() {"]
    for kernel in range(KERNELS):
        lines += [
            f"  %{kernel}(v) = Neg(%{kernel - 1 if kernel else 'para1_x'})",
            f"      : ({TYPE}) -> ({TYPE})",
            f"      # Fullname with scope: (Default/Neg-op{kernel})",
        ]
    lines += [f"  Return(%{KERNELS - 1})", f"      : ({TYPE})", "}", ""]
    (rank / "graphs").mkdir(parents=True)
    (rank / "graphs/ms_output_trace_code_graph_0.ir").write_text("\n".join(lines))


def write_run(run: Path, is_bad: bool) -> None:
    rank = run / "tensors/rank_0"
    write_graph(rank)
    for step in range(STEPS):
        folder = rank / f"Net/0/{step}"
        folder.mkdir(parents=True)
        values = np.random.default_rng(step).standard_normal(VALUES, dtype=np.float32)
        for kernel in range(KERNELS):
            name, time = f"Neg.Default_Neg-op{kernel}.0.0", 2 * (step * KERNELS + kernel) + 1
            np.save(folder / f"{name}.{time}.input.0.DefaultFormat.Float32.npy", values)
            values = values * np.float32(-1.000001 if is_bad and kernel == 0 else -1)
            if is_bad and (step, kernel) == (STEPS - 1, KERNELS - 1):
                values[-1] = np.nan
            np.save(folder / f"{name}.{time + 1}.output.0.DefaultFormat.Float32.npy", values)


def measure(irnav: Path, scratch: Path) -> Iterator[Figures]:
    good, bad = scratch / "good", scratch / "bad"
    write_run(good, is_bad=False)
    write_run(bad, is_bad=True)
    os.sync()
    cores = len(os.sched_getaffinity(0))
    for name, runs, pattern in (("nonfinite", [bad], "*.npy"), ("diverge", [good, bad], "*.output.*")):
        # `diverge` exits with 1 for a difference.
        ours = ["sh", "-c", '"$@" --json || test $? = 1', "sh", str(irnav), name, *map(str, runs)]
        numpy = [sys.executable, str(Path(__file__).with_name("numpy_peer.py")), name, *map(str, runs)]
        found = json.loads(subprocess.run(ours, check=True, capture_output=True).stdout)[0]["tensor"]
        if found != subprocess.check_output(numpy, text=True).strip():
            raise SystemExit(f"{name} and the NumPy script name different tensors")
        listing = scratch / "files"
        listing.write_text("\0".join(str(file) for run in runs for file in run.rglob(pattern)))
        reading = command("sh", "-c", f'xargs -0 -a "$0" -P {cores} -n 128 cat >/dev/null', listing)
        quiet = command("sh", "-c", '"$@" 2>/dev/null', "sh", *ours)
        yield Figures(name, paired(quiet, command(*numpy)), paired(quiet, reading), peak_of(*ours))
