#!/usr/bin/env python3
"""Repacks a wheel's program and licences as an archive, for people without Python.

Usage: .ci/archive.py WHEEL TARGET   writes encyclo-VERSION-TARGET.tar.gz, or .zip for Windows, beside the wheel.
"""

import shutil
import sys
import tempfile
import zipfile
from pathlib import Path, PurePosixPath


def repack(wheel: Path, target: str) -> str:
    version = wheel.name.split("-")[1]
    name = f"encyclo-{version}-{target}"
    with zipfile.ZipFile(wheel) as packed, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        folder.mkdir()
        for member in map(PurePosixPath, packed.namelist()):
            is_program = "scripts" in member.parts
            if is_program or "licenses" in member.parts or "sboms" in member.parts:
                file = folder / member.name
                file.write_bytes(packed.read(str(member)))
                file.chmod(0o755 if is_program else 0o644)
        kind = "zip" if "windows" in target else "gztar"
        return shutil.make_archive(str(wheel.resolve().with_name(name)), kind, scratch, name)


if __name__ == "__main__":
    print(repack(Path(sys.argv[1]), sys.argv[2]))
