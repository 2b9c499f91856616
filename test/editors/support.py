"""What the tests of real editors and shells share: a terminal, waiting, and the dumps that they open."""

import itertools
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
LENET = BUILD / "examples/lenet/dump"

# fc2's MatMul in LeNet's kernel graph, the ReLU that it reads, and the BiasAdd that reads it.
KERNEL_GRAPH = "graph_build_0_0136.ir"
MATMUL_LINE = 207
RELU_LINE = 189
# The same MatMul in the front end.
OPTIMIZED = "opt_pass_2_opt_a_0016.ir"
OPTIMIZED_MATMUL_LINE = 275

NARROW = (80, 24)
SERVERS = itertools.count()  # a server that was told to end may still hold its socket

MLIR = """\
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.muli %arg0, %arg0 : i32
  %1 = arith.addi %0, %arg0 : i32
  return %1 : i32
}
"""
# mlir-lsp-server answers nothing in a file with an operation that it does not know.
MLIR_OF_UNKNOWN_DIALECT = MLIR.replace("arith.addi", "mine.add")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, f"{command}: {result.stdout}{result.stderr}"
    return result.stdout


def eventually(holds, explain, retry=None):
    """Waits for a true result. The limit only ends a hang: it is no measure of speed."""
    for attempt in range(1, int(os.environ.get("IRNAV_PATIENCE_MS", "60000")) // 100):
        if result := holds():
            return result
        if retry and attempt % 20 == 0:
            retry()
        time.sleep(0.1)
    raise AssertionError(explain())


def column_of(path, line, text):
    return Path(path).read_text().splitlines()[line - 1].index(text) + 1


def snippet(page, heading, language):
    """The first block of code under a heading of the manual, which a reader would paste."""
    section = (ROOT / "docs" / page).read_text().split(f"# {heading}\n", 1)[1]
    return section.split(f"```{language}\n", 1)[1].split("```", 1)[0]


def publish(folder):
    """Commits the working tree to a new repository, and returns what stands for `URL` in the manual."""
    repository = folder / "irnav"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email="]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", "--force", ".")
    run(*git, "commit", "--message=Test")
    (repository / "archive").mkdir()  # where GitHub serves a branch as one file
    run(*git, "archive", "--prefix=irnav-main/", "--output=archive/main.tar.gz", "main")
    return folder.as_uri()


def children_of(pid):
    """By program name."""
    ids = [
        int(word)
        for task in Path(f"/proc/{pid}/task").iterdir()
        for word in (task / "children").read_text().split()
    ]
    return {Path(f"/proc/{child}/comm").read_text().strip(): child for child in ids}


class Terminal:
    """A program in a tmux server of its own."""

    def __init__(self, folder, command, environment, size=(160, 50)):
        self.tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(folder / f"tmux-{next(SERVERS)}")]
        environment = {**os.environ, "LANG": "C.UTF-8", **environment}
        dimensions = ["-x", str(size[0]), "-y", str(size[1])]
        run(*self.tmux, "new-session", "-d", *dimensions, *command, cwd=folder, env=environment)
        self.pid = int(run(*self.tmux, "display-message", "-p", "#{pane_pid}"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        run(*self.tmux, "kill-server")

    def type(self, text):
        run(*self.tmux, "send-keys", "-l", text)

    def screen(self, colours=False):
        return run(*self.tmux, "capture-pane", "-p", *(["-e"] if colours else []))

    def expect(self, pattern, colours=False, retry=None):
        return eventually(
            lambda: re.search(pattern, self.screen(colours), re.MULTILINE),
            lambda: f"no {pattern!r} in:\n{self.screen()}",
            retry,
        )
