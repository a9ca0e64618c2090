#!/usr/bin/env python3
"""Checks each file alone, and lists every finding and every file that was not wholly analysed."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import common


def main() -> None:
    options = common.options(__doc__).parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        verdicts = list(pool.map(lambda source: common.check(options.ferry, source, options.flags),
                                 options.files))
    for source, verdict in zip(options.files, verdicts):
        if verdict.problem:
            print(f"{source}: not analysed: {verdict.problem}")
        for finding in verdict.findings:
            print(f"{source}:{finding.line}: [{finding.rule}] {finding.message}")

    total = len(verdicts)
    print("files wholly analysed:", common.percent(sum(not v.problem for v in verdicts), total))
    print("files with a finding: ", common.percent(sum(bool(v.findings) for v in verdicts), total))
    rules = Counter(finding.rule for verdict in verdicts for finding in verdict.findings)
    for rule, count in rules.most_common():
        print(f"{count:6} {rule}")


if __name__ == "__main__":
    main()
