"""The grammar's throughput against tree-sitter-json's, and its trees' size against their text.

Both grammars run in the system's libtree-sitter, in this process, in alternating turns.

    python3 bench/grammar.py BUILD FILE...
"""

import ctypes
import ctypes.util
import importlib.util
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PEER = "tree-sitter-json==0.24.8"
PAIRS = 7
BYTES_PER_TURN = 4_000_000  # A small text is parsed repeatedly, so that a turn is long enough to time.


class HeapUse(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = tuple(
        (name, ctypes.c_size_t)
        for name in [
            "arena",
            "ordblks",
            "smblks",
            "hblks",
            "hblkhd",
            "usmblks",
            "fsmblks",
            "uordblks",
            "fordblks",
            "keepcost",
        ]
    )


def heap_bytes() -> int:
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = HeapUse
    use = mallinfo2()
    return int(use.uordblks + use.hblkhd)


def load_runtime() -> ctypes.CDLL:
    name = ctypes.util.find_library("tree-sitter")
    if name is None:
        raise SystemExit("libtree-sitter is not installed: run scripts/setup")
    runtime = ctypes.CDLL(name)
    pointer = ctypes.c_void_p
    runtime.ts_parser_new.restype = pointer
    runtime.ts_parser_set_language.argtypes = [pointer, pointer]
    runtime.ts_parser_set_language.restype = ctypes.c_bool
    runtime.ts_parser_parse_string.argtypes = [pointer, pointer, ctypes.c_char_p, ctypes.c_uint32]
    runtime.ts_parser_parse_string.restype = pointer
    runtime.ts_tree_delete.argtypes = [pointer]
    return runtime


def mindir_language(build: Path) -> int:
    language = ctypes.CDLL(str(build.resolve() / "parser" / "mindir.so")).tree_sitter_mindir
    language.restype = ctypes.c_void_p
    return int(language())


def json_language() -> int:
    """Installs the peer's wheel if it is missing, and takes the grammar from it."""
    install = f'source scripts/lib.sh && need_python bench-grammar {PEER} && echo "$tools/bench-grammar"'
    prefix = subprocess.run(["bash", "-c", install], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    library = next(Path(prefix.stdout.strip()).glob("lib/*/site-packages/tree_sitter_json/_binding*.so"))
    spec = importlib.util.spec_from_file_location("_binding", library)
    assert spec is not None
    unwrap = ctypes.pythonapi.PyCapsule_GetPointer
    unwrap.argtypes = [ctypes.py_object, ctypes.c_char_p]
    unwrap.restype = ctypes.c_void_p
    return int(unwrap(importlib.util.module_from_spec(spec).language(), b"tree_sitter.Language"))


class Parser:
    def __init__(self, runtime: ctypes.CDLL, language: int) -> None:
        self.runtime = runtime
        self.parser = runtime.ts_parser_new()
        if not runtime.ts_parser_set_language(self.parser, language):
            raise SystemExit("this libtree-sitter cannot load a grammar of ABI 14")

    def parse(self, text: bytes) -> int:
        return int(self.runtime.ts_parser_parse_string(self.parser, None, text, len(text)))

    def megabytes_per_second(self, text: bytes) -> float:
        rounds = max(1, BYTES_PER_TURN // len(text))
        seconds = 0.0
        for _ in range(rounds):
            start = time.thread_time()
            tree = self.parse(text)
            seconds += time.thread_time() - start
            self.runtime.ts_tree_delete(tree)
        return rounds * len(text) / seconds / 1e6

    def tree_bytes(self, text: bytes) -> int:
        before = heap_bytes()
        tree = self.parse(text)
        size = heap_bytes() - before
        self.runtime.ts_tree_delete(tree)
        return size


def measure(build: Path, files: list[Path]) -> list[dict[str, Any]]:
    """One row for each file. `throughput_ratio` is best high, `tree_ratio` best low."""
    runtime = load_runtime()
    ours = Parser(runtime, mindir_language(build))
    peer = Parser(runtime, json_language())
    peer_text = (ROOT / "src" / "grammar.json").read_bytes()
    rows = []
    for file in files:
        text = file.read_bytes()
        tree_bytes = ours.tree_bytes(text)
        pairs = [
            (ours.megabytes_per_second(text), peer.megabytes_per_second(peer_text)) for _ in range(PAIRS)
        ]
        rows.append(
            {
                "file": str(file),
                "bytes": len(text),
                "mb_per_second": statistics.median(mine for mine, _ in pairs),
                "json_mb_per_second": statistics.median(theirs for _, theirs in pairs),
                "throughput_ratio": statistics.median(mine / theirs for mine, theirs in pairs),
                "tree_bytes": tree_bytes,
                "tree_ratio": tree_bytes / len(text),
            }
        )
    return rows


if __name__ == "__main__":
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    print(json.dumps(measure(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]), indent=2))
