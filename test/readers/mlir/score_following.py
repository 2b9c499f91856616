"""Scores `follow` on MLIR without locations, against the locations that mlir-opt kept.

Each pass runs alone, on the text that the one before printed. So every operation goes in with a location of
its own, its line, and comes out saying which line it was. irnav sees both texts with the locations removed.

A case is an operation that has a successor of the same name. Recall is the share of cases whose first answer
is such a successor. Precision is the share of right ones among all first answers that have the same name and
claim identity; one for an operation without a successor is wrong. Two kinds of answer have no label and are
counted apart: `merged` for a removed operation, and any that lands on an operation whose location was erased.

    python3 test/readers/mlir/score_following.py [-v]
"""

import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from real_tools import PIPELINES, Irnav, mlir_opt, program

PRECISION = 0.99
RECALL = 0.95
CLAIMS = {"same", "changed", "split", "merged"}


def without_locations(line):
    while (start := line.find(" loc(")) >= 0:
        depth, end = 1, start + len(" loc(")
        while depth:
            depth += {"(": 1, ")": -1}.get(line[end], 0)
            end += 1
        line = line[:start] + line[end:]
    return line


def origins(lines, number):
    """The earlier lines in the location of the operation that starts on this line."""
    indent = len(lines[number - 1]) - len(lines[number - 1].lstrip())
    last = next(
        line
        for line in lines[number - 1 :]
        if len(line) - len(line.lstrip()) == indent and " loc(" in line and not line.endswith(("{", ":"))
        if not line.lstrip().startswith("^")
    )
    location = last[last.rindex(" loc(") :]
    callers = re.sub(r' at "[^"]*":\d+:\d+', "", location)
    return {int(line) for line in re.findall(r'":(\d+):\d+', callers)}


def operations(irnav, path):
    rows = irnav.call("show", path=path)
    return {row["line"]: row["op"] for row in rows if row["kind"] == "node" and "op" in row}


def score_step(irnav, before, after, located, verbose):
    earlier, later = operations(irnav, before), operations(irnav, after)
    successors = defaultdict(set)
    erased = set()
    for line, op in later.items():
        sources = origins(located, line)
        if not sources:
            erased.add(line)
        for source in sources:
            if earlier.get(source) == op:
                successors[source].add(line)
    tally = Counter()
    for line, op in earlier.items():
        first = next(iter(irnav.call("follow", path=before, line=line, to=after)), {})
        claimed = first.get("relation") in CLAIMS and first.get("op") == op
        right = claimed and first["line"] in successors[line]
        if claimed and not successors[line] and (first["relation"] == "merged" or first["line"] in erased):
            tally["unlabelled"] += 1
            continue
        tally.update(cases=int(bool(successors[line])), answers=int(claimed), right=int(right))
        if verbose and not right and (claimed or successors[line]):
            answer = f"{first.get('relation')} {first.get('line')} ({first.get('evidence')})"
            print(f"  {before}:{line} {op}: {answer}, not {sorted(successors[line])}")
    return tally


def score_pipeline(irnav, name, folder, flags, verbose):
    folder.mkdir()
    before = folder / "0_input.mlir"
    before.write_text(mlir_opt(program(name), [], "--mlir-print-local-scope", *flags))
    tally = Counter()
    for number, step in enumerate(PIPELINES[name], 1):
        printed = mlir_opt(before, [step], "--mlir-print-local-scope", "--mlir-print-debuginfo", *flags)
        located = printed.splitlines()
        after = folder / f"{number}_{re.findall(r'[a-z-]+', step.split('(')[-1])[0]}.mlir"
        after.write_text("".join(without_locations(line) + "\n" for line in located))
        if after.read_text() != before.read_text():  # an idle pass would only pad the score
            tally += score_step(irnav, before, after, located, verbose)
        before = after
    return tally


def report(name, tally):
    precision, recall = tally["right"] / tally["answers"], tally["right"] / tally["cases"]
    print(f"{name:16} {tally['cases']:6} {precision:10.2%} {recall:8.2%} {tally['unlabelled']:11}")
    return precision >= PRECISION and recall >= RECALL


def main():
    verbose = "-v" in sys.argv
    total = Counter()
    print(f"{'':16} {'cases':>6} {'precision':>10} {'recall':>8} {'unlabelled':>11}")
    with tempfile.TemporaryDirectory() as scratch, Irnav() as irnav:
        root = Path(tempfile.mkdtemp() if verbose else scratch)  # kept, so that misses can be looked at
        for name in PIPELINES:
            for form, flags in (("custom", []), ("generic", ["--mlir-print-op-generic"])):
                tally = score_pipeline(irnav, name, root / f"{name}-{form}", flags, verbose)
                report(f"{name}, {form}", tally)
                total += tally
    if not report("all", total):
        sys.exit(f"following must reach {PRECISION:.0%} precision and {RECALL:.0%} recall")


if __name__ == "__main__":
    main()
