#!/usr/bin/env python3
"""Times `ferry check` on a copy of a project: with an empty cache, and then with one file changed.

Each of the named files is changed in turn: by a line added at its top, so that all its code moves;
by a new function; and, in C and C++, by a new variable in its last function.
Times are CPU seconds, with child processes.
"""

import argparse
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from common import is_fortran
from speed import seconds


def move_code(source: Path, text: bytes) -> bytes:
    return b"\n" + text


def add_function(source: Path, text: bytes) -> bytes:
    name = f"added_{len(text)}"
    if is_fortran(source):
        return text + f"\nsubroutine {name}\nend subroutine\n".encode()
    return text + f"\nint {name}(int x) {{ return x + 1; }}\n".encode()


def edit_function(source: Path, text: bytes) -> bytes:
    """Takes a brace at the start of a line for the end of a function."""
    ends = [] if is_fortran(source) else list(re.finditer(rb"^}(?!\s*\w*;)", text, re.MULTILINE))
    if not ends:
        return text
    return text[:ends[-1].start()] + b"int edited = 1;\n" + text[ends[-1].start():]


CHANGES = {"code moved": move_code, "function added": add_function,
           "function edited": edit_function}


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
        ratios: dict[str, list[float]] = {}
        for name in options.files:
            source = project / name
            for kind, change in CHANGES.items():
                text = source.read_bytes()
                if (changed := change(source, text)) == text:
                    continue
                source.write_bytes(changed)
                again = seconds(check)
                ratios.setdefault(kind, []).append(again / first)
                print(f"{name}, {kind}: {again:.2f} s, ratio {again / first:.2f}")
    for kind, values in ratios.items():
        print(f"{kind}: median ratio {statistics.median(values):.2f}, worst {max(values):.2f}")


if __name__ == "__main__":
    main()
