"""Makes the dump folder of a large healthy job from the dump of its rank 0."""

import os
import re
from pathlib import Path

NAME = re.compile(rb'group: "(\d+-\d+)"')
DASHED = re.compile(rb'group_ranks: "([\d-]+)"')
LISTED = re.compile(rb"(group_rank_ids|rank_list): \(([\d, ]+)\)")


def members_by_group(text: bytes) -> dict[bytes, list[int]]:
    return {
        name[1]: [int(member) for member in members[1].split(b"-")]
        for line in text.splitlines()
        if (name := NAME.search(line)) and (members := DASHED.search(line))
    }


def as_rank(text: bytes, rank: int, groups: dict[bytes, list[int]]) -> bytes:
    """Rank 0's groups are closed under exclusive or, so that maps them to the groups of any other rank."""

    def moved(members: bytes, separator: bytes) -> bytes:
        return separator.join(
            b"%d" % each for each in sorted(rank ^ int(n) for n in members.split(separator))
        )

    text = NAME.sub(lambda m: b'group: "%s%03d"' % (m[1], min(rank ^ each for each in groups[m[1]])), text)
    text = DASHED.sub(lambda m: b'group_ranks: "%s"' % moved(m[1], b"-"), text)
    return LISTED.sub(lambda m: b"%s: (%s)" % (m[1], moved(m[2], b", ")), text)


def make_job(first: Path, into: Path, ranks: int) -> None:
    """Files that name no group are the same on every rank, and become hard links."""
    files = {file.name: file.read_bytes() for file in first.glob("*.ir")}
    groups = members_by_group(b"\n".join(files.values()))
    naming = {name for name, text in files.items() if NAME.search(text)}
    for rank in range(ranks):
        folder = into / f"rank_{rank}"
        folder.mkdir()
        rewritten = {text: as_rank(text, rank, groups) for text in {files[name] for name in naming}}
        for name, text in files.items():
            if rank == 0 or name in naming:
                (folder / name).write_bytes(rewritten.get(text, text))
            else:
                os.link(into / "rank_0" / name, folder / name)
    os.sync()
