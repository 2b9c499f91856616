"""Reads the operations of a pass log and their locations, without irnav, and strips the locations."""

import re
from dataclasses import dataclass, field
from pathlib import Path

STATEMENT = re.compile(r'( *)(?:%[^=]*= )?"?([a-z_][\w.]*)')
FUNCTION = re.compile(r' *\w+\.func (?:\w+ )*(@[\w.$]+|@"[^"]*")')
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"(?::\d+(?::\d+)?(?: to [\d:]+)?)?|#loc\d*|\w+|[^ ]')
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*"|[()]')
VALUE = re.compile(r"%[\w#-]+")

Places = frozenset[str]


@dataclass
class Operation:
    line: int  # in the stripped log
    name: str
    values: int
    location: str = "unknown"
    places: Places = frozenset()


@dataclass
class Dump:
    line: int
    functions: dict[str, list[Operation]] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)


def split_locations(line: str) -> tuple[str, str]:
    """The line without its locations, and the one that ends it."""
    last = ""
    while (start := line.find(" loc(")) >= 0:
        depth, end = 0, len(line)
        for mark in STRING_OR_BRACKET.finditer(line, start):
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if depth == 0:
                end = mark.end()
                break
        last = line[start + len(" loc(") : end - 1] if end == len(line) else ""
        line = line[:start] + line[end:]
    return line, last


def places_in(text: str, aliases: dict[str, str], known: dict[str, Places]) -> Places:
    """The innermost places. A call site has its callee's, and a fused location those of all its parts."""
    if text in known:
        return known[text]
    tokens = TOKEN.findall(text)[::-1]

    def read() -> Places:
        token = tokens.pop()
        if token.startswith("#"):
            return places_in(aliases[token], aliases, known)
        if token == "callsite":
            tokens.pop()
            callee = read()
            tokens.pop()
            read()
            tokens.pop()
            return callee
        if token == "fused":
            while tokens.pop() != "[":
                pass
            parts = read()
            while tokens.pop() == ",":
                parts |= read()
            return parts
        if token.endswith('"') and tokens and tokens[-1] == "(":
            tokens.pop()
            inner = read()
            tokens.pop()
            return inner or frozenset([token])
        return frozenset([token] if token.startswith('"') else [])

    known[text] = read()
    return known[text]


def read_and_strip(log: Path, stripped: Path) -> list[Dump]:
    dumps: list[Dump] = []
    lines: list[str] = []
    body: list[Operation] | None = None
    function_indent = 0
    unfinished: dict[int, Operation] = {}  # by indentation
    for original in log.read_text().splitlines():
        if original.startswith("// -----// "):
            dumps.append(Dump(len(lines) + 1))
            body = None
        line, location = split_locations(original)
        if line.startswith("#loc"):
            dumps[-1].aliases[line.split()[0]] = location
            continue
        lines.append(line)
        indent = len(line) - len(line.lstrip(" "))
        if dumps and line.endswith("{") and (function := FUNCTION.match(line)):
            body = dumps[-1].functions[function[1]] = []
            function_indent = indent
        elif body is not None and line.startswith("}", function_indent):
            body = None
        elif body is not None and indent > function_indent:
            statement = STATEMENT.match(line)
            if statement and ("." in statement[2] or statement[2] in ("return", "call")):
                unfinished[indent] = Operation(
                    len(lines), statement[2].removeprefix("func."), len(VALUE.findall(line))
                )
                body.append(unfinished[indent])
            if location and indent in unfinished:
                unfinished.pop(indent).location = location
    stripped.write_text("\n".join(lines) + "\n")
    for dump in dumps:
        known: dict[str, Places] = {}
        for operations in dump.functions.values():
            for operation in operations:
                operation.places = places_in(operation.location, dump.aliases, known)
    return dumps
