"""Runs the commands in the `console` blocks of the guide on the examples, and compares the output.

Names such as `errors` pick chapters. With --update, writes what the commands print into the guide instead.
"""

import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHAPTERS = [ROOT / "docs" / "guide.md", *sorted((ROOT / "docs" / "guide").glob("*.md"))]
BUILD = ROOT / "build"
PROGRAM_FOLDER = os.environ.get("IRNAV_PROGRAM_FOLDER", BUILD)
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def transcript(command: str, folder: str) -> str:
    result = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env={**os.environ, "PATH": f"{PROGRAM_FOLDER}{os.pathsep}{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
    if result.returncode > 1:
        sys.exit(f"{command}\nfailed with status {result.returncode}:\n{result.stdout}")
    return f"$ {command}\n" + "".join(line.rstrip() + "\n" for line in result.stdout.splitlines())


def replayed(written: str, folder: str) -> str:
    def replay(block: re.Match[str]) -> str:
        commands = [line[2:] for line in block[1].splitlines() if line.startswith("$ ")]
        return "```console\n" + "".join(transcript(command, folder) for command in commands) + "```"

    return BLOCK.sub(replay, written)


def main() -> int:
    names = set(sys.argv[1:]) - {"--update"}
    chapters = {
        path: path.read_text(encoding="utf-8") for path in CHAPTERS if not names or path.stem in names
    }
    if not any(BLOCK.search(written) for written in chapters.values()):
        sys.exit("those chapters have no console block")
    status = 0
    with tempfile.TemporaryDirectory() as scratch:
        # Links keep what the commands write out of the examples.
        for run in (BUILD / "examples").glob("*/run.txt"):
            Path(scratch, run.parent.name).symlink_to(run.parent)
        for path, written in chapters.items():
            actual = replayed(written, scratch)
            if "--update" in sys.argv:
                path.write_text(actual, encoding="utf-8")
            elif actual != written:
                lines = written.splitlines(keepends=True), actual.splitlines(keepends=True)
                sys.stdout.writelines(difflib.unified_diff(*lines, str(path.relative_to(ROOT)), "irnav"))
                status = 1
    if status:
        print("The guide is out of date. If irnav is right, run scripts/test.d/guide --update and reread it.")
    return status


if __name__ == "__main__":
    sys.exit(main())
