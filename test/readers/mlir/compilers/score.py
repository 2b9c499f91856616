"""Scores `follow` on a real compiler's log without its locations, against the locations.

    python3 score.py [-v] LOG...

A step leads from one dump of a function to its next, and counts if it changes the function's operations.
Each operation that has a location is followed through the step, and the first answer is judged. Constants
and calls are left out, since sharing and inlining rightly give their successors other locations.

An operation is a case for recall if the locations say that it lives on. It is "kept" if its location has as
many operations of its name after the step as before, and one of those is then the right answer. It is
"rewritten" if it is the only operation that its location lost and the location gained others, and any
operation at the location is then right. For precision, every other sure answer is judged too: it is wrong
if it has another location. Answers without a location, and merges into another location, cannot be judged.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from located_log import Dump, Operation, read_and_strip
from real_tools import Irnav

PRECISION = 0.99
RECALL = 0.90


def steps(dumps: list[Dump]) -> Iterator[tuple[Dump, list[Operation], list[Operation]]]:
    """The later dump of each step, and the function's operations before and after, outlined ones too."""
    latest: dict[str, list[Operation]] = {}
    for dump in dumps:
        outlined = [each for name, body in dump.functions.items() if name not in latest for each in body]
        for name, after in dump.functions.items():
            before = latest.get(name)
            if before and [(each.name, each.values) for each in before] != [
                (each.name, each.values) for each in after
            ]:
                yield dump, before, after + outlined
        latest |= dump.functions


def by_place(operations: list[Operation]) -> dict[str, list[Operation]]:
    found = defaultdict(list)
    for operation in operations:
        for place in operation.places:
            found[place].append(operation)
    return found


def labels(before: list[Operation], after: list[Operation]) -> Iterator[tuple[Operation, str, set[int]]]:
    """Each operation, what kind of case it is, and the lines of its right answers."""
    earlier, later = by_place(before), by_place(after)
    known: dict[tuple[frozenset[str], str], tuple[str, set[int]]] = {}
    for operation in before:
        if not operation.places or "const" in operation.name or operation.name.endswith("call"):
            continue
        key = operation.places, operation.name
        if key not in known:
            peers, heirs = (
                {each.line: each.name for place in operation.places for each in side[place]}
                for side in (earlier, later)
            )
            had, has = Counter(peers.values()), Counter(heirs.values())
            if has[operation.name] >= had[operation.name]:
                known[key] = "kept", {line for line, name in heirs.items() if name == operation.name}
            else:
                rewritten = had - has == {operation.name: 1} and had[operation.name] == 1 and has - had
                known[key] = "rewritten" if rewritten else "other", set(heirs)
        yield operation, *known[key]


def first_answer(irnav: Irnav, log: Path, line: int, dump: Dump) -> tuple[str, int]:
    answers = irnav.call("follow", path=log, line=line, to=f"{log}:{dump.line}")
    return (answers[0]["relation"], answers[0]["line"]) if answers else ("gone", 0)


def score(irnav: Irnav, log: Path, stripped: Path, verbose: bool) -> Counter[str]:
    tally: Counter[str] = Counter()
    for dump, before, after in steps(read_and_strip(log, stripped)):
        located = {each.line for each in after if each.places and "const" not in each.name}
        for operation, kind, right in labels(before, after):
            relation, line = first_answer(irnav, stripped, operation.line, dump)
            is_sure = relation not in ("gone", "candidate")
            is_right = is_sure and line in right
            is_judged = is_right or (
                is_sure and (kind == "kept" or (line in located and relation != "merged"))
            )
            tally.update({kind: 1, f"{kind} right": is_right, "judged": is_judged, "right": is_right})
            if verbose and not is_right and (is_judged or kind != "other"):
                print(
                    f"{stripped}:{operation.line} {operation.name} ({kind}) at {dump.line}: {relation} {line}"
                )
    return tally


def report(name: str, tally: Counter[str]) -> bool:
    cases = tally["kept"] + tally["rewritten"]
    precision = tally["right"] / tally["judged"]
    recall = (tally["kept right"] + tally["rewritten right"]) / cases
    print(
        f"{name}: precision {precision:.2%} of {tally['judged']} answers,"
        f" recall {recall:.2%} of {cases} cases, {tally['rewritten right']} of {tally['rewritten']} rewritten"
    )
    return precision >= PRECISION and recall >= RECALL


def main() -> None:
    verbose = "-v" in sys.argv
    logs = [Path(word) for word in sys.argv[1:] if word != "-v"]
    with tempfile.TemporaryDirectory() as scratch, Irnav() as irnav:
        folder = Path(tempfile.mkdtemp() if verbose else scratch)  # kept, so that misses can be looked at
        passed = [report(log.name, score(irnav, log, folder / log.name, verbose)) for log in logs]
    if not all(passed):
        sys.exit(f"following must reach {PRECISION:.0%} precision and {RECALL:.0%} recall")


if __name__ == "__main__":
    main()
