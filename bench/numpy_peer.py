"""What people write without irnav. Usage: numpy_peer.py nonfinite RUN, or numpy_peer.py diverge GOOD BAD

It goes by the files' times and pairs by name, so it does less than irnav: it reads no graph.
"""

import sys
from pathlib import Path

import numpy as np


def in_order(run: str, pattern: str) -> list[Path]:
    return sorted(Path(run).glob(f"tensors/*/*/*/*/{pattern}"), key=lambda file: int(file.name.split(".")[4]))


def nonfinite(run: str) -> Path | None:
    return next((file for file in in_order(run, "*.npy") if not np.isfinite(np.load(file)).all()), None)


def diverge(good: str, bad: str) -> Path | None:
    for ours, theirs in zip(in_order(bad, "*.output.*"), in_order(good, "*.output.*"), strict=True):
        wanted = np.load(theirs)
        if not np.linalg.norm(np.load(ours) - wanted) <= 1e-4 * np.linalg.norm(wanted):
            return ours
    return None


if __name__ == "__main__":
    print(nonfinite(sys.argv[2]) if sys.argv[1] == "nonfinite" else diverge(sys.argv[2], sys.argv[3]))
