#!/usr/bin/env python3
"""Prints docs/reference.md from the method table of build/irnav."""

import json
import subprocess
from pathlib import Path
from typing import TypedDict

INTRODUCTION = """\
# Method reference

<!-- Made by scripts/generate_reference.py from the method table. -->

Each method is a [msgpack-RPC](rpc.md) method that takes one map, and a subcommand of the same name, with `-`
for `_`. With `--json` the subcommand prints exactly the result; `irnav METHOD --help` shows its flags.

## Conventions

Lines count from 1, and columns count bytes from 1. Paths in results are absolute. A key whose value the dump
does not give is left out. Nothing found is an empty list, not an error. When a list is cut, its last item has
`omitted`, the number left out.

| Argument type | In a request | On the command line |
|---|---|---|
| position | `path`, `line` and perhaps `column`. Without `column`, the line's node | `FILE:LINE[:COL]` |
| place | A position whose `line` is optional, and whose `path` may be a folder | `PATH[:LINE[:COL]]` |
| stage | `FILE`, `FILE:LINE` in a file of many stages, or a location | `FILE[:LINE]` |
| strings | A list of strings, or one | The flag, repeated |
| shape | A list of integers, or text | `2,8` |
| map | A map | JSON |

| Result | Keys |
|---|---|
| location | `path`, `line`, `column`, `length`, `text`. It points at a name, or else at the operator |
| node | A location, and `kind`, `name`, `op`, `callee`, `type`, `shape`, `scope`, `graph` |
| match | A node, and `relation` and `evidence`: see [Following nodes](following.md) |
| frame | `path`, `line`, `column`, `end_line`, `end_column`, `text`, `user` (not in a library), `shared` |
"""


class Argument(TypedDict):
    name: str
    type: str
    required: bool
    help: str


class Method(TypedDict):
    name: str
    summary: str
    arguments: list[Argument]
    result: str


def row(argument: Argument) -> str:
    kind = argument["type"] + (", required" if argument["required"] else "")
    meaning = argument["help"].replace("|", r"\|").replace("*", r"\*")
    return f"| `{argument['name']}` | {kind} | {meaning} |"


def section(method: Method) -> str:
    parts = [f"## `{method['name']}`", method["summary"] + "."]
    if method["arguments"]:
        heading = ["| Argument | Type | Meaning |", "|---|---|---|"]
        parts.append("\n".join(heading + [row(argument) for argument in method["arguments"]]))
    parts.append(f"Result: {method['result']}.")
    return "\n\n".join(parts)


def main() -> None:
    program = Path(__file__).resolve().parent.parent / "build" / "irnav"
    methods: list[Method] = json.loads(subprocess.check_output([program, "commands", "--json"]))
    print(INTRODUCTION)
    print("\n\n".join(section(method) for method in methods))


if __name__ == "__main__":
    main()
