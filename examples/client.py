"""Prints the uses of a node: client.py FILE LINE [COMMAND...], where COMMAND starts irnav, perhaps by ssh."""

import subprocess
import sys
from typing import Any

import msgpack

path, line, *command = sys.argv[1:]
serve = [*(command or ["irnav"]), "serve", "--stdio"]
daemon = subprocess.Popen(serve, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
assert daemon.stdin and daemon.stdout
requests, replies = daemon.stdin, msgpack.Unpacker(daemon.stdout)


def call(method: str, **arguments: object) -> Any:
    requests.write(msgpack.packb([0, 1, method, [arguments]]))
    _, _, error, result = next(replies)
    return sys.exit(error[1]) if error else result


for use in call("references", path=path, line=int(line)):
    print("{path}:{line}:{column}: {text}".format(**use))
