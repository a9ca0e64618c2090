#!/usr/bin/env python3
"""Measures recall by mutation.

A program counts if it exits 0 under `ferry run`. A mutant of it counts if GCC builds it and it then
fails there. It is reported if it gets a finding that its original does not get.
"""

import argparse
import hashlib
import random
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
from mutants import Mutant, mutants_of

SECONDS_PER_RUN = 5


def build_and_run(source: Path, flags: list[str], ferry: str) -> str:
    compiler = ["gcc" if source.suffix == ".c" else "g++"]
    if common.is_fortran(source):
        compiler = ["gfortran", "-ffree-line-length-none", f"-J{source.parent}"]
    model = "-fopenacc" if common.uses_openacc(source) else "-fopenmp"
    program = source.with_suffix("")
    build = [*compiler, "-w", model, "-foffload=disable", *flags, str(source), "-lm", "-o",
             str(program)]
    if subprocess.run(build, capture_output=True).returncode != 0:
        return "does not build"
    try:
        done = subprocess.run([ferry, "run", program], capture_output=True, timeout=SECONDS_PER_RUN)
    except subprocess.TimeoutExpired:
        return "hangs"
    return "passes" if done.returncode == 0 else "fails"


def outcome(source: Path, flags: list[str], options: argparse.Namespace) -> str:
    if not options.cache:
        return build_and_run(source, flags, options.ferry)
    key = hashlib.sha256(source.read_bytes() + repr([source.name, flags]).encode()).hexdigest()
    entry: Path = options.cache / key
    if not entry.exists():
        entry.write_text(build_and_run(source, flags, options.ferry))
    return entry.read_text()


def judge(original: Path, options: argparse.Namespace) -> list[tuple[Mutant, bool]]:
    """Returns each mutant that gives a wrong result, and whether it is reported."""
    text = original.read_text(encoding="latin-1")
    mutants = list(mutants_of(text, common.is_fortran(original)))
    random.Random(f"{options.seed} {original.name}").shuffle(mutants)
    flags = [f"-I{original.resolve().parent}", *options.flags]
    results = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / original.name
        source.write_text(text, encoding="latin-1")
        if not mutants or outcome(source, flags, options) != "passes":
            return []
        known = {(f.line, f.rule) for f in common.check(options.ferry, source, flags).findings}
        for mutant in mutants[:options.per_file]:
            source.write_text(mutant.text, encoding="latin-1")
            if outcome(source, flags, options) == "fails":
                findings = common.check(options.ferry, source, flags).findings
                results.append((mutant, any((f.line, f.rule) not in known for f in findings)))
    return results


def main() -> None:
    parser = common.options(__doc__)
    parser.add_argument("--per-file", type=int, help="try only so many mutants of each program")
    parser.add_argument("--seed", type=int, default=0, help="decides which")
    parser.add_argument("--cache", type=Path, help="a folder that remembers how programs ran")
    options = parser.parse_args()
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)

    wrong: Counter[str] = Counter()
    reported: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for source, results in zip(options.files, pool.map(lambda f: judge(f, options),
                                                           options.files)):
            for mutant, is_reported in results:
                wrong[mutant.kind] += 1
                reported[mutant.kind] += is_reported
                if not is_reported:
                    print(f"{source}:{mutant.line}: missed: {mutant.change}", flush=True)
    for kind in sorted(wrong):
        print(f"{kind:8}", common.percent(reported[kind], wrong[kind]))
    print(f"{'all':8}", common.percent(reported.total(), wrong.total()))


if __name__ == "__main__":
    main()
