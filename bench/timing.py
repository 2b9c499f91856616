"""Paired timing, and a client that is quick enough not to hide the daemon's time."""

import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgpack

PAIRS = 21


class Paired(NamedTuple):
    """Medians. The ratio is that of each pair, so a slow moment of the machine hits both sides."""

    ratio: float
    seconds: float
    peer_seconds: float


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def paired(ours: Callable[[], object], peer: Callable[[], object], pairs: int = PAIRS) -> Paired:
    """One round beforehand warms the page cache."""
    ours()
    peer()
    times = [(seconds_of(ours), seconds_of(peer)) for _ in range(pairs)]
    return Paired(
        statistics.median(mine / theirs for mine, theirs in times),
        statistics.median(mine for mine, _ in times),
        statistics.median(theirs for _, theirs in times),
    )


def command(*words: str | Path) -> Callable[[], object]:
    """Output goes to a pipe: ripgrep may stop at the first match when it sees /dev/null."""
    arguments: Sequence[str | Path] = words
    return lambda: subprocess.run(arguments, check=True, stdout=subprocess.PIPE)


def peak_of(*words: str | Path) -> int:
    """The most memory that a command had. Python's own count for a child would start from this process's."""
    done = subprocess.run(["time", "-f", "%M", *words], check=True, capture_output=True)
    return 1024 * int(done.stderr.split()[-1])


def peak_so_far(pid: int) -> int:
    return 1024 * int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])


def peak_with_clients(program: Path, limit: str, clients: int, method: str, **arguments: object) -> int:
    """All ask at once, and none reads before every reply is ready."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "daemon.sock"
        daemon = subprocess.Popen([program, "serve", "--socket", path, "--memory-limit", limit])
        try:
            streams = [socket.socket(socket.AF_UNIX) for _ in range(clients)]
            for stream in streams:
                while stream.connect_ex(str(path)) != 0 and daemon.poll() is None:
                    time.sleep(0.01)
                stream.sendall(msgpack.packb([0, 1, method, [arguments]]))
            for stream in streams:
                stream.recv(1, socket.MSG_PEEK)
            for stream in streams:
                with stream, stream.makefile("rb", buffering=0) as replies:
                    if error := next(msgpack.Unpacker(replies))[2]:
                        raise SystemExit(f"{method} failed: {error[1]}")
            return peak_so_far(daemon.pid)
        finally:
            daemon.terminate()
            daemon.wait()


class Daemon:
    def __init__(self, program: Path) -> None:
        self.process = subprocess.Popen(
            [program, "serve", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        assert self.process.stdout is not None
        self.replies = msgpack.Unpacker(self.process.stdout, read_size=1 << 16)

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def call(self, method: str, **arguments: object) -> Any:
        assert self.process.stdin is not None
        self.process.stdin.write(msgpack.packb([0, 1, method, [arguments]]))
        _, _, error, result = next(self.replies)
        if error:
            raise SystemExit(f"{method} failed: {error[1]}")
        return result

    def peak_bytes(self) -> int:
        return peak_so_far(self.process.pid)
