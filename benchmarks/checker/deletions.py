#!/usr/bin/env python3
"""Deletes one variable of one update or data clause at a time, in a copy of a project.

The variable was needed if the test command then fails, or prints something else. That command is to
build the program and run it on separate memory, as `ferry run` does. A deletion is reported if the
project gets a finding that it did not have.
"""

import argparse
import hashlib
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import common
from mutants import mutants_of, without_each_entry

UPDATES = ("host(", "self(", "device(", "to(", "from(")
UNTESTED = ("delete(", "detach(", "firstprivate(")  # they map nothing


class Study:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.project = folder / "project"
        shutil.copytree(options.project, self.project, symlinks=True,
                        ignore=shutil.ignore_patterns(".git"))

    def test(self) -> str:
        try:
            done = subprocess.run(self.options.test, shell=True, cwd=self.project, text=True,
                                  capture_output=True, errors="replace",
                                  timeout=self.options.timeout)
        except subprocess.TimeoutExpired:
            return "failed"
        return f"printed {done.stdout}" if done.returncode == 0 else "failed"

    def result(self) -> str:
        if not self.options.cache:
            return self.test()
        texts = [(self.project / name).read_bytes() for name in self.options.files]
        key = hashlib.sha256(repr([self.options.test, texts]).encode()).hexdigest()
        entry: Path = self.options.cache / key
        if not entry.exists():
            entry.write_text(self.test())
        return entry.read_text()

    def findings(self) -> set[tuple[str, ...]]:
        check = [self.options.ferry, "check", "--cache-dir", self.folder / "cache",
                 *self.options.check]
        done = subprocess.run(check, cwd=self.project, capture_output=True, text=True,
                              errors="replace")
        return {(file, line, rule) for file, line, _, rule in common.FINDING.findall(done.stdout)}

    def run(self) -> Counter[tuple[str, str]]:
        """Counts the deletions by their kind and what came of them."""
        right, known = self.result(), self.findings()
        if right == "failed":
            raise SystemExit("the test command fails on the project as it stands")
        counts: Counter[tuple[str, str]] = Counter()
        for name in self.options.files:
            source = self.project / name
            text = source.read_bytes().decode("latin-1")
            for mutant in mutants_of(text, common.is_fortran(source), without_each_entry):
                if mutant.kind.startswith(UNTESTED):
                    continue
                source.write_bytes(mutant.text.encode("latin-1"))
                is_needed, is_reported = self.result() != right, bool(self.findings() - known)
                verdict = ("needed" if is_needed else "spare") + (", reported" * is_reported)
                counts["updates" if mutant.kind.startswith(UPDATES) else "mappings", verdict] += 1
                print(f"{name}:{mutant.line}: {mutant.kind}: {verdict}", flush=True)
            source.write_bytes(text.encode("latin-1"))
        return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="a folder")
    parser.add_argument("files", nargs="+", type=Path, help="sources, relative to the project")
    parser.add_argument("--test", required=True, help="a shell command, run in the copy")
    parser.add_argument("--timeout", type=int, default=120, help="seconds that it may take")
    parser.add_argument("--check", type=shlex.split, default=[], help="more for `ferry check`")
    parser.add_argument("--ferry", default="ferry", help="the command to measure")
    parser.add_argument("--cache", type=Path, help="a folder that remembers how the test went")
    options = parser.parse_args()
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as folder:
        counts = Study(options, Path(folder)).run()
    for kind in ("updates", "mappings"):
        for need in ("needed", "spare"):
            reported = counts[kind, f"{need}, reported"]
            print(f"{need} {kind} reported:",
                  common.percent(reported, reported + counts[kind, need]))


if __name__ == "__main__":
    main()
