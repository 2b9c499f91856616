"""Puts the program into the wheel. Under scripts/dist it is built already, and under pip this builds it."""

from __future__ import annotations

import os
import platform
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parents[2]


def run_script(name: str, *arguments: str) -> int:
    # pip's variables would lead the scripts' own Python environments into its build environment.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    return subprocess.call([ROOT / "scripts" / name, *arguments], env=environment, stdin=subprocess.DEVNULL)


def build(name: str, *arguments: str) -> None:
    if run_script(name, *arguments) != 0:
        raise SystemExit(f"scripts/{name} failed")


class ProgramHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        arch = os.environ.get("IRNAV_STATIC_ARCH")
        if not arch and run_script("dist", "--possible") == 0:
            arch = platform.machine()
            build("dist", arch)
        if arch:
            program, tag = ROOT / f"build/dist/irnav-{arch}-linux", f"manylinux2014_{arch}"
            build_data["extra_metadata"][str(ROOT / "build/dist/NOTICES.txt")] = "NOTICES.txt"
        else:
            # Without root or Rust, the program is linked to this machine's libraries, and the tag says so.
            build("setup")
            program, tag = ROOT / "build/irnav", f"linux_{platform.machine()}"
        build_data["shared_scripts"][str(program)] = "irnav"
        build_data.update(tag=f"py3-none-{tag}", pure_python=False)
