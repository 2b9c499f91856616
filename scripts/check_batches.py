#!/usr/bin/env python3
"""Runs clang-tidy, or the compiler's syntax check, once for each batch that holds one of the given files.

Usage: check_batches.py tidy|syntax BUILD_FOLDER [FILE...]

A batch is the files that CMake compiles as one. Alone, each would spend most time on its headers.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Batch:
    compiler: str
    flags: list[str]
    source: Path  # what the compiler is given
    files: list[Path]


def read_batches(build: Path) -> list[Batch]:
    batches = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        words = [word for word in shlex.split(entry["command"]) if not word.startswith("-fsanitize")]
        files = [source]
        if source.parent.name == "Unity":
            files = [Path(name) for name in re.findall(r'#include "(.*)"', source.read_text())]
        batches.append(Batch(words[0], words[1 : words.index("-o")], source, files))
    return batches


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)


def check_syntax(batch: Batch) -> bool:
    done = run(batch.compiler, *batch.flags, "-fsyntax-only", batch.source)
    print(done.stdout, end="", flush=True)
    return done.returncode == 0


def tidy(batch: Batch) -> bool:
    """The files are joined, not included, because the analyzer and several checks skip what is included."""
    lines: list[str] = []
    places: list[str] = []
    for file in batch.files:
        # A directive that changes macros makes readability-duplicate-include forget the file before.
        for number, line in enumerate(["#undef IRNAV_NEXT_FILE", *file.read_text().split("\n")]):
            lines.append(line)
            places.append(f"{file}:{number}")
    first = batch.files[0]
    with tempfile.TemporaryDirectory() as scratch:
        # The joined text takes the first file's place, and so gets its folder's settings and headers.
        joined, overlay = Path(scratch, "joined"), Path(scratch, "overlay.json")
        joined.write_text("\n".join(lines))
        entry = {"type": "file", "name": str(first), "external-contents": str(joined)}
        overlay.write_text(json.dumps({"version": 0, "use-external-names": False, "roots": [entry]}))
        # The flags are GCC's, and Clang has no use for some.
        quiet = ["-Wno-unknown-warning-option", "-Wno-unused-command-line-argument", "-fno-caret-diagnostics"]
        flags = [*batch.flags, *quiet]
        done = run("clang-tidy-22", "--quiet", f"--vfsoverlay={overlay}", first, "--", *flags)
    report = re.sub(rf"{re.escape(str(first))}:(\d+)", lambda found: places[int(found[1]) - 1], done.stdout)
    # The quoted source would show the line numbers of the joined text.
    print(re.sub(r"(?m)^ +\d* \|.*\n", "", report), end="", flush=True)
    return done.returncode == 0


def main(check: str, build: str, *names: str) -> int:
    batches = read_batches(Path(build))
    wanted = {Path(name).resolve() for name in names if not name.endswith(".h")}
    if unknown := wanted - {file.resolve() for batch in batches for file in batch.files}:
        sys.exit(f"no target compiles {', '.join(map(str, sorted(unknown)))}")
    if names:
        for batch in batches:
            batch.files = [file for file in batch.files if file.resolve() in wanted]
    batches = [batch for batch in batches if batch.files]
    # The longest go first, so that no core is left waiting at the end.
    batches.sort(key=lambda batch: -sum(file.stat().st_size for file in batch.files))
    with ThreadPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        results = list(pool.map({"tidy": tidy, "syntax": check_syntax}[check], batches))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
