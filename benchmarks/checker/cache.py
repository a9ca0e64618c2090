#!/usr/bin/env python3
"""Times `ferry check` on a copy of a project: with an empty cache, and then with one file changed.

Each of the named files is changed in turn: first by a line added at its top, so that all its code
moves, and then by a new function.
Times are CPU seconds, with child processes.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from common import is_fortran
from speed import seconds


def function(source: Path, name: str) -> str:
    if is_fortran(source):
        return f"\nsubroutine {name}\nend subroutine\n"
    return f"\nint {name}(int x) {{ return x + 1; }}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="a folder")
    parser.add_argument("files", nargs="+", type=Path, help="sources, relative to the project")
    parser.add_argument("--ferry", default="ferry", help="the command to measure")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(options.project, Path(folder) / "project", symlinks=True,
                                  ignore=shutil.ignore_patterns(".git"))
        check = [options.ferry, "check", "--cache-dir", f"{folder}/cache", str(project)]
        first = seconds(check)
        print(f"empty cache: {first:.2f} s")
        unchanged = seconds(check)
        print(f"nothing changed: {unchanged:.2f} s, ratio {unchanged / first:.2f}")
        ratios: dict[str, list[float]] = {"moved": [], "changed": []}
        for number, name in enumerate(options.files):
            source = project / name
            for kind in ratios:
                text = source.read_bytes()
                source.write_bytes(b"\n" + text if kind == "moved" else
                                   text + function(source, f"added_{number}").encode())
                again = seconds(check)
                ratios[kind].append(again / first)
                print(f"{name} {kind}: {again:.2f} s, ratio {again / first:.2f}")
    for kind, values in ratios.items():
        print(f"code {kind}: median ratio {statistics.median(values):.2f}, worst {max(values):.2f}")


if __name__ == "__main__":
    main()
