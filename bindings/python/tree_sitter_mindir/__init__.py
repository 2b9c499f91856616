"""MindSpore text IR grammar for tree-sitter: `Parser(Language(tree_sitter_mindir.language()))`."""

from pathlib import Path
from typing import Final

from ._binding import language

__all__ = ["HIGHLIGHTS_QUERY", "LOCALS_QUERY", "TAGS_QUERY", "language"]

_QUERIES = Path(__file__).parent / "queries"

HIGHLIGHTS_QUERY: Final = (_QUERIES / "highlights.scm").read_text(encoding="utf-8")
LOCALS_QUERY: Final = (_QUERIES / "locals.scm").read_text(encoding="utf-8")
TAGS_QUERY: Final = (_QUERIES / "tags.scm").read_text(encoding="utf-8")
