"""Just enough of an LSP client to ask any language server the same questions."""

import json
import subprocess
from pathlib import Path
from typing import Any, Self


def framed(method: str, params: object, request_id: int | None = None) -> bytes:
    message = {"jsonrpc": "2.0", "method": method, "params": params}
    body = json.dumps(message if request_id is None else {**message, "id": request_id}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def opening(path: Path) -> bytes:
    document = {"uri": path.as_uri(), "languageId": "mlir", "version": 1, "text": path.read_text()}
    return framed("textDocument/didOpen", {"textDocument": document})


def place_of(path: Path, line: int, character: int) -> dict[str, object]:
    return {"textDocument": {"uri": path.as_uri()}, "position": {"line": line, "character": character}}


class LanguageServer:
    def __init__(self, *command: str | Path) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0
        self.ask("initialize", {"processId": None, "rootUri": None, "capabilities": {}})
        self.send(framed("initialized", {}))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, message: bytes) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(message)
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout is not None
        length = 0
        while header := self.process.stdout.readline().strip():
            if header.lower().startswith(b"content-length:"):
                length = int(header.split(b":")[1])
        if length == 0:
            raise RuntimeError(f"{self.process.args!r} ended without an answer")
        return json.loads(self.process.stdout.read(length))

    def ask(self, method: str, params: object) -> Any:
        self.last_id += 1
        self.send(framed(method, params, self.last_id))
        while "method" in (reply := self.receive()) or reply.get("id") != self.last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method} {params}: {reply['error']['message']}")
        return reply["result"]

    def definitions(self, path: Path, line: int, character: int) -> list[tuple[int, int]]:
        """Lines and characters from 0, as in LSP."""
        found = self.ask("textDocument/definition", place_of(path, line, character)) or []
        starts = [each["range"]["start"] for each in found if each["uri"] == path.as_uri()]
        return [(start["line"], start["character"]) for start in starts]

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024
