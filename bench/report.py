"""Measures irnav beside its peers, and prints the table of docs/performance.md. Start it with bench/run."""

import argparse
import hashlib
import os
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import grammar
import mlir
import mlir_logs
import tensors
from collectives import write_chain
from ranks import make_job
from timing import Daemon, Paired, command, paired, peak_of, peak_with_clients

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
IRNAV = BUILD / "irnav"
CALLS_PER_TURN = 200


class Row(NamedTuple):
    measure: str
    figure: str
    must: str = ""
    aim: str = ""
    detail: str = ""


def ripgrep(path: Path) -> Callable[[], object]:
    return command("rg", "-uuu", "-c", "MatMul", path)


def against(measure: str, result: Paired, must: str = "", aim: str = "") -> Row:
    detail = f"{result.seconds * 1e3:,.1f} ms against {result.peer_seconds * 1e3:,.1f} ms"
    return Row(measure, f"{result.ratio:.2f}x", must, aim, detail)


def memory(measure: str, size: int, must: str = "", aim: str = "") -> Row:
    return Row(measure, f"{size / 1e6:,.0f} MB", must, aim)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def peak_after_index(folder: Path) -> int:
    with Daemon(IRNAV) as daemon:
        daemon.call("index", path=str(folder))
        return daemon.peak_bytes()


def copy_distinct(folder: Path, into: Path) -> None:
    seen = set()
    for file in sorted(folder.glob("*.ir")):
        with file.open("rb") as content:
            digest = hashlib.file_digest(content, "sha1").digest()
        if digest not in seen:
            seen.add(digest)
            shutil.copyfile(file, into / file.name)
    os.sync()


def middle_matmul(file: Path) -> dict[str, Any]:
    with Daemon(IRNAV) as daemon:
        nodes = daemon.call("find", path=str(file), op="MatMul")
    node: dict[str, Any] = nodes[len(nodes) // 2]
    return node


def first_operand(file: Path) -> tuple[int, int]:
    line = middle_matmul(file)["line"]
    text = file.read_bytes().split(b"\n")[line - 1]
    return line, text.index(b"(%", text.index(b" = ")) + 2


def indexing(runs: Path) -> Iterator[Row]:
    large, small, many = (runs / name / "dump" for name in ("gpt-24l", "gpt-2l", "control-flow"))
    times = {
        folder: paired(command(IRNAV, "index", folder), ripgrep(folder)) for folder in (large, small, many)
    }
    yield against("`index` of `gpt-24l`, against `rg`", times[large], "1.6x", "1.2x")
    yield against("`index` of `gpt-2l`, against `rg`", times[small], "2.5x", "1.3x")
    yield against("`index` of `control-flow`'s 1,700 small files, against `rg`", times[many])
    with tempfile.TemporaryDirectory() as scratch:
        copy_distinct(large, Path(scratch))
        result = paired(command(IRNAV, "index", scratch), ripgrep(Path(scratch)))
        yield against("`index` of only the distinct files of `gpt-24l`, against `rg`", result, "2.5x", "1.8x")

    peaks = {folder: peak_after_index(folder) for folder in (large, small)}
    share = f"{100 * peaks[large] / size_of(large):.2f}%"
    yield Row(
        "Peak memory with `gpt-24l` indexed, of its bytes", share, "3%", "1%", f"{peaks[large] / 1e6:.1f} MB"
    )
    growth = size_of(large) / size_of(small)
    time_ratio = paired(command(IRNAV, "index", large), command(IRNAV, "index", small)).ratio / growth
    yield Row("Time per byte, `gpt-24l` against `gpt-2l`", f"{time_ratio:.2f}x", "1.3x", "1x")
    memory_ratio = peaks[large] / peaks[small] / growth
    yield Row("Memory per byte, `gpt-24l` against `gpt-2l`", f"{memory_ratio:.2f}x", "1.3x", "1x")


def navigation(runs: Path) -> Iterator[Row]:
    file = runs / "gpt-24l/dump/01_type_inference_0001.ir"
    line, column = first_operand(file)
    result = paired(command(IRNAV, "definition", f"{file}:{line}:{column}"), ripgrep(file), pairs=31)
    yield against("First `definition` in a 50 MB file, against `rg` on it", result, "4x", "1.5x")

    with Daemon(IRNAV) as daemon:

        def calls(method: str, **arguments: object) -> Callable[[], object]:
            return lambda: [daemon.call(method, **arguments) for _ in range(CALLS_PER_TURN)]

        for method in ("definition", "references"):
            warm = paired(calls(method, path=str(file), line=line, column=column), calls("hello"), pairs=31)
            mine, theirs = (seconds / CALLS_PER_TURN * 1e6 for seconds in (warm.seconds, warm.peer_seconds))
            detail = f"{mine:.0f} µs against {theirs:.0f} µs"
            yield Row(f"Warm `{method}` over RPC, against `hello`", f"{warm.ratio:.2f}x", "5x", "2x", detail)


def following(runs: Path) -> Iterator[Row]:
    folder = runs / "gpt-24l/dump"
    file = folder / "opt_pass_1_rewriter_before_opt_a_0015.ir"
    place = f"{file}:{middle_matmul(file)['line']}"
    step = paired(command(IRNAV, "next-stage", place), ripgrep(folder))
    yield against(
        "First `next_stage` across `opt_a` in `gpt-24l`, against `rg` on the folder", step, "3x", "1.5x"
    )
    history = paired(command(IRNAV, "history", place), ripgrep(folder))
    yield against("First `history` through `gpt-24l`, likewise", history, "3x", "2x")
    changed = paired(command(IRNAV, "stages", folder, "--changed"), ripgrep(folder))
    yield against("`stages --changed` of `gpt-24l`, likewise", changed, "3x", "2x")


def results(runs: Path) -> Iterator[Row]:
    folder = runs / "gpt-24l/dump"
    find: list[str | Path] = [IRNAV, "find", folder, "--op", "MatMul"]
    text, json = (paired(command(*find, *flags), ripgrep(folder)) for flags in ([], ["--json"]))
    yield against("`find --op MatMul` in all of `gpt-24l`, against `rg`", text, "4x", "2.5x")
    yield against("The same with `--json`, which lists every row", json)
    yield memory("Peak memory of that", peak_of(*find, "--json"), "160 MB", "80 MB")
    peak = peak_with_clients(IRNAV, "50M", 4, "find", path=str(folder), op="MatMul")
    yield memory("Peak memory of a daemon limited to 50 MB, when four clients ask that at once", peak)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "chain.ir"
        end = write_chain(file, 100_000)
        yield memory(
            "Peak memory of `trace` up a chain of 100,000 collectives",
            peak_of(IRNAV, "trace", f"{file}:{end}"),
        )
        yield memory("The same with `--json`", peak_of(IRNAV, "trace", f"{file}:{end}", "--json"))
        yield memory("Peak memory of `comm --json` on them", peak_of(IRNAV, "comm", file, "--json"))


def shapes(runs: Path) -> Iterator[Row]:
    file = runs / "gpt-24l/dump/21_validate_0076.ir"
    result = paired(command(IRNAV, "shapes", file), command(IRNAV, "show", file))
    yield against("`shapes` of `gpt-24l`'s `validate`, against `show`", result, "2x")


def clusters(runs: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch)
        make_job(runs / "parallel-mlp/dump/rank_0", job, 512)
        result = paired(command(IRNAV, "verify", job), ripgrep(job), pairs=5)
        yield against("`verify` of 512 ranks of `parallel-mlp`, against `rg`", result, "3x")
        yield memory("Peak memory of that", peak_of(IRNAV, "verify", job), "300 MB")
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch)
        make_job(runs / "parallel-matmul-weight/dump/rank_0", job, 4096)
        for question in ("index", "stages --changed", "verify", "comm --all-ranks", "find --op AllReduce"):
            words: list[str | Path] = [IRNAV, *question.split(), job]
            result = paired(command(*words), ripgrep(job), pairs=3)
            row = against(f"`{question}` of 4,096 ranks of `parallel-matmul-weight`, against `rg`", result)
            yield row._replace(detail=f"{row.detail}; {peak_of(*words) / 1e6:,.0f} MB")


def sources(runs: Path) -> Iterator[Row]:
    folder = runs / "gpt-24l/dump"
    file = folder / "graph_build_0_0094.ir"
    line = middle_matmul(file)["line"]
    first = paired(command(IRNAV, "describe", f"{file}:{line}"), ripgrep(folder))
    yield against("First `describe` in `gpt-24l`'s kernel graph, against `rg` on the folder", first, "4x")
    with Daemon(IRNAV) as daemon:
        later = paired(lambda: daemon.call("describe", path=str(file), line=line), ripgrep(folder))
    yield against("A later `describe` there, likewise", later)
    quick = command(IRNAV, "show", file, "--quick", "--first", str(line), "--last", str(line + 1000))
    yield against("First `show --quick` of a screenful there, likewise", paired(quick, ripgrep(folder)))


def dumped_tensors(_: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        for each in tensors.measure(IRNAV, Path(scratch)):
            yield against(f"`{each.name}` on 2 GB, against a NumPy script", each.against_numpy, "0.33x")
            yield against(f"`{each.name}`, against only reading those files", each.against_reading, "2x")
            yield Row(f"Peak memory of that `{each.name}`", f"{each.peak_bytes / 1e6:.0f} MB", "200 MB")


def parsing(runs: Path) -> Iterator[Row]:
    names = ("lenet", "gpt-24l")
    rows = grammar.measure(BUILD, [runs / name / "dump/01_type_inference_0001.ir" for name in names])
    for name, row in zip(names, rows, strict=True):
        detail = f"{row['mb_per_second']:.0f} MB/s against {row['json_mb_per_second']:.0f} MB/s"
        measure = f"Grammar throughput on `{name}`, against tree-sitter-json (at least)"
        yield Row(measure, f"{row['throughput_ratio']:.2f}x", "1x", "2x", detail)
    size = f"{rows[-1]['tree_bytes'] / 1e6:.0f} MB"
    yield Row(
        "Syntax tree of that `gpt-24l` file, against its text",
        f"{rows[-1]['tree_ratio']:.2f}x",
        "5x",
        "2x",
        size,
    )


def other_formats(_: Path) -> Iterator[Row]:
    for row in mlir.measure(BUILD):
        must = f"{row['must']}{row['unit']}" if row.get("must") else ""
        yield Row(row["measure"], f"{row['value']:,.1f}{row['unit']}", must)
    for model in ("attention", "deep"):
        log = mlir_logs.iree_log(model)
        measure = f"First `history` through an IREE log of {log.stat().st_size / 1e6:.0f} MB, against `index`"
        yield against(measure, mlir_logs.history_against_index(IRNAV, log), "8x", "4x")
    result = mlir_logs.stages_of_four_times_the_functions(IRNAV)
    yield against("`stages` of a log of 2,000 functions, against 500", result, "6x")


def static_program(runs: Path) -> Iterator[Row]:
    static = BUILD / f"dist/irnav-{platform.machine()}-linux"
    if not static.exists():
        yield Row(
            "The static program, against `build/irnav`", "not measured", detail="run `scripts/dist` first"
        )
        return
    folder = runs / "gpt-24l/dump"
    large, early = folder / "01_type_inference_0001.ir", folder / "opt_pass_1_rewriter_before_opt_a_0015.ir"
    line, column = first_operand(large)
    place = f"{early}:{middle_matmul(early)['line']}"
    questions = {
        "index": folder,
        "definition": f"{large}:{line}:{column}",
        "next-stage": place,
        "history": place,
    }
    for name, target in questions.items():
        result = paired(command(static, name, str(target)), command(IRNAV, name, str(target)))
        yield against(f"The static program's `{name}` in `gpt-24l`, against `build/irnav`", result, "1.1x")


GROUPS = {
    "index": indexing,
    "navigate": navigation,
    "follow": following,
    "sources": sources,
    "results": results,
    "shapes": shapes,
    "clusters": clusters,
    "tensors": dumped_tensors,
    "grammar": parsing,
    "mlir": other_formats,
    "static": static_program,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}; all by default")
    chosen = parser.parse_args().groups or list(GROUPS)
    if unknown := set(chosen) - set(GROUPS):
        parser.error(f"unknown group: {', '.join(sorted(unknown))}")
    print("| Measure | Figure | Must | Aim | Medians |\n|---|---|---|---|---|")
    for group in chosen:
        for row in GROUPS[group](Path(os.environ["IRNAV_RUNS"]).resolve()):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
