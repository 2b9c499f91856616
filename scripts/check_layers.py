#!/usr/bin/env python3
"""Checks the includes between folders. Usage: check_layers.py DAEMON_FOLDER

A layer is a folder that CMakeLists.txt names in irnav_layer(). It may include only those named before it.
Within a layer, the includes between sub-folders must not form a circle.
"""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path


def find_faults(daemon: Path) -> list[str]:
    layers = re.findall(r"(?m)^irnav_layer\((\w+)", (daemon / "CMakeLists.txt").read_text())
    faults = [
        f"{folder}: this folder is not a layer"
        for folder in daemon.iterdir()
        if folder.is_dir() and folder.name not in layers
    ]
    # For each sub-folder, this holds the others that it includes, each with one file that does so.
    includes: dict[Path, dict[Path, Path]] = defaultdict(dict)
    for position, layer in enumerate(layers):
        for file in sorted((daemon / layer).rglob("*.[ch]*")):
            for name in re.findall(r'(?m)^#include "(.*/.*)"', file.read_text()):
                source, target = file.parent.relative_to(daemon), Path(name).parent
                if target.parts[0] not in layers[: position + 1]:
                    faults.append(f"{file}: {layer}/ must not include {name}")
                elif (
                    target.parts[0] == layer
                    and target != source
                    and min(len(source.parts), len(target.parts)) > 1
                ):
                    includes[source].setdefault(target, file)
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as error:
        circle = error.args[1]
        faults += [
            f"{includes[source][target]}: {source}/ includes {target}/, which leads back to it"
            for target, source in pairwise(circle)
        ]
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1]))) or None)
