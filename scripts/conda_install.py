"""Installs conda-forge packages where no conda client is. Usage: conda_install.py PREFIX SPEC..."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def create(prefix: str, specs: list[str]) -> None:
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
