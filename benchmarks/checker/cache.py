#!/usr/bin/env python3
"""Times `ferry check` on a copy of a project: with an empty cache, and then with one file changed.

Each of the named files is changed in turn, by a line added at its top, so that all its code moves.
Times are CPU seconds, with child processes.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from speed import seconds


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
        ratios = []
        for name in options.files:
            source = project / name
            source.write_bytes(b"\n" + source.read_bytes())
            again = seconds(check)
            ratios.append(again / first)
            print(f"{name} changed: {again:.2f} s, ratio {ratios[-1]:.2f}")
    print(f"one file changed: median ratio {statistics.median(ratios):.2f}, "
          f"worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()
