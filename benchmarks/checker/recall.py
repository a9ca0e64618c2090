#!/usr/bin/env python3
"""Measures recall by mutation.

A program counts if it exits 0 under `ferry run`. A mutant of it counts if GCC builds it and it then
fails there. It is reported if it gets a finding that its original does not get.
"""

import argparse
import functools
import random
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
import execution
from mutants import Mutant, mutants_of


def judge(original: Path, options: argparse.Namespace) -> list[tuple[Mutant, str]]:
    """Returns each mutant that gives a wrong result, and the first tool that reports it."""
    text = original.read_text(encoding="latin-1")
    mutants = list(mutants_of(text, common.is_fortran(original)))
    random.Random(f"{options.seed} {original.name}").shuffle(mutants)
    flags = [f"-I{original.resolve().parent}", *options.flags]
    tools = ["sanitize", "check"] if options.sanitize else ["check"]
    results = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / original.name
        source.write_text(text, encoding="latin-1")
        if not mutants or execution.outcome(source, flags, options) != "passes":
            return []

        @functools.cache
        def findings(tool: str, program: str) -> set[tuple[int, str]]:
            find = execution.sanitize if tool == "sanitize" else common.check
            source.write_text(program, encoding="latin-1")
            return {(each.line, each.rule) for each in find(options.ferry, source, flags).findings}

        for mutant in mutants[:options.per_file]:
            source.write_text(mutant.text, encoding="latin-1")
            if execution.outcome(source, flags, options) == "fails":
                finders = (each for each in tools
                           if findings(each, mutant.text) - findings(each, text))
                results.append((mutant, next(finders, "")))
    return results


def main() -> None:
    parser = common.options(__doc__)
    parser.add_argument("--per-file", type=int, help="try only so many mutants of each program")
    parser.add_argument("--seed", type=int, default=0, help="decides which")
    parser.add_argument("--sanitize", action="store_true", help="measure it, not the checker")
    options = parser.parse_args()

    wrong: Counter[str] = Counter()
    reported: Counter[str] = Counter()
    left_to_checker = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for source, results in zip(options.files, pool.map(lambda f: judge(f, options),
                                                           options.files)):
            for mutant, finder in results:
                is_reported = finder == ("sanitize" if options.sanitize else "check")
                left_to_checker += bool(finder) and not is_reported
                wrong[mutant.kind] += 1
                reported[mutant.kind] += is_reported
                if not is_reported:
                    print(f"{source}:{mutant.line}: missed: {mutant.change}", flush=True)
    for kind in sorted(wrong):
        print(f"{kind:8}", common.percent(reported[kind], wrong[kind]))
    print(f"{'all':8}", common.percent(reported.total(), wrong.total()))
    if options.sanitize:
        missed = wrong.total() - reported.total()
        print("of the rest, ferry check reports", common.percent(left_to_checker, missed))


if __name__ == "__main__":
    main()
