#!/usr/bin/env python3
"""Prints docs/reference.md from the method table of build/irnav."""

import json
import re
import subprocess
from pathlib import Path
from typing import NotRequired, TypedDict

INTRODUCTION = """\
# Method reference

<!-- Made by scripts/generate_reference.py from the method table. -->

Each method is a [msgpack-RPC](rpc.md) method that takes one map, and a subcommand of the same name, with `-`
for `_`. With `--json` the subcommand prints exactly the result; `irnav METHOD --help` shows its flags.

## Conventions

Lines count from 1, and columns count bytes from 1. Paths in results are absolute. Nothing found is an empty
list, not an error. When a list is cut, its last item has `omitted`, the number left out.

| Argument type | In a request | On the command line |
|---|---|---|
| position | `path`, `line` and perhaps `column`. Without `column`, the line's node | `FILE:LINE[:COL]` |
| place | A position whose `line` is optional, and whose `path` may be a folder | `PATH[:LINE[:COL]]` |
| stage | `FILE`, `FILE:LINE` in a file of many stages, or a location | `FILE[:LINE]` |
| strings | A list of strings, or one | The flag, repeated |
| shape | A list of integers, or text | `2,8` |
| map | A map | JSON |

A result is made of records, which are maps. [Records](#records) lists the keys of each. `[node]` is a list of
the record `node`. A key is left out when it is false, empty or not known, unless its type says "always".
"""


class Argument(TypedDict):
    name: str
    type: str
    required: bool
    help: str


class Key(TypedDict):
    name: str
    type: str
    always: bool
    help: str


class Record(TypedDict):
    name: str
    help: str
    extends: list[str]
    keys: list[Key]


class Method(TypedDict):
    name: str
    summary: str
    arguments: list[Argument]
    result: str
    remark: NotRequired[str]
    records: NotRequired[list[Record]]


def table(subject: str, rows: list[tuple[str, str, str]]) -> list[str]:
    """Gives no part at all for no rows."""
    lines = [f"| {subject} | Type | Meaning |", "|---|---|---|"]
    for name, kind, meaning in rows:
        escaped = meaning.replace("|", r"\|").replace("*", r"\*")
        lines.append(f"| `{name}` | {kind} | {escaped} |")
    return ["\n".join(lines)] if rows else []


def linked(kind: str, records: dict[str, Record]) -> str:
    """Makes each record that a type names a link to its section."""

    def link(word: re.Match[str]) -> str:
        name = word[0]
        return f"[{name}](#record-{name.replace(' ', '-')})" if name in records else name

    choices = (choice.replace("[", r"\[").replace("]", r"\]") for choice in kind.split(" or "))
    return " or ".join(re.sub("[a-z ]+", link, choice) for choice in choices)


def method_section(method: Method, records: dict[str, Record]) -> list[str]:
    arguments = [
        (each["name"], each["type"] + (", required" if each["required"] else ""), each["help"])
        for each in method["arguments"]
    ]
    remark = f" {method['remark']}." if "remark" in method else ""
    result = f"Result: {linked(method['result'], records)}.{remark}"
    return [f"### `{method['name']}`", method["summary"] + ".", *table("Argument", arguments), result]


def record_section(record: Record, records: dict[str, Record]) -> list[str]:
    keys = [
        (each["name"], linked(each["type"], records) + (", always" if each["always"] else ""), each["help"])
        for each in record["keys"]
    ]
    bases = " and ".join(linked(base, records) for base in record["extends"])
    inherited = f" It has the keys of {bases}{', and these' if keys else ''}." if bases else ""
    return [f"### Record: {record['name']}", f"{record['help']}.{inherited}", *table("Key", keys)]


def main() -> None:
    program = Path(__file__).resolve().parent.parent / "build" / "irnav"
    methods: list[Method] = json.loads(subprocess.check_output([program, "commands", "--keys", "--json"]))
    records = {record["name"]: record for method in methods for record in method.get("records", [])}
    parts = ["## Methods"]
    for method in methods:
        parts += method_section(method, records)
    parts.append("## Records")
    for name in sorted(records):
        parts += record_section(records[name], records)
    print(INTRODUCTION)
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
