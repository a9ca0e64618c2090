#!/usr/bin/env python3
"""Lists what `ferry sanitize` reports in programs that pass under `ferry run`, and where
`ferry check` disagrees with it. A person or a model must then read the findings."""

import argparse
import shutil
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
import execution
from common import Verdict


def judge(original: Path, options: argparse.Namespace) -> tuple[Verdict, Verdict] | None:
    flags = [f"-I{original.resolve().parent}", *options.flags]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(shutil.copy(original, folder))
        if execution.outcome(source, flags, options) not in ("passes", options.also):
            return None
        return (execution.sanitize(options.ferry, source, flags),
                common.check(options.ferry, source, flags))


def comparison(sanitized: Verdict, checked: Verdict) -> str:
    if sanitized.problem and not sanitized.findings:
        return "the sanitized program fails"
    if sanitized.findings:
        return "both report" if checked.findings else "only the sanitizer reports"
    return "only the checker reports" if checked.findings else "neither reports"


def main() -> None:
    parser = common.options(__doc__)
    parser.add_argument("--also", choices=["fails"], help="take such programs too")
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for source, verdicts in zip(options.files,
                                    pool.map(lambda file: judge(file, options), options.files)):
            if not verdicts:
                continue
            tally[comparison(*verdicts)] += 1
            print(f"{source}: {comparison(*verdicts)} {verdicts[0].problem}", flush=True)
            for tool, verdict in zip(("sanitize", "check"), verdicts):
                for finding in verdict.findings:
                    print(f"  {tool}:{finding.line}: {finding.message} [{finding.rule}]")
    for kind, count in tally.most_common():
        print(f"{kind}:", common.percent(count, tally.total()))


if __name__ == "__main__":
    main()
