#!/usr/bin/env python3
"""Times a stencil natively, under `ferry run` and under `ferry sanitize`, in turns.

Native is the same source and flags, with its kernels on the host. Each figure is the median of the
rounds: CPU seconds, and the most resident memory.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("stencil.c")


def measure(command: list[str]) -> tuple[float, float, bytes]:
    """Returns the seconds, the megabytes and the output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ferry", default="ferry", help="the command to measure")
    parser.add_argument("--level", default="2", help="of optimisation")
    parser.add_argument("--side", default="4096")
    parser.add_argument("--steps", default="100")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--queued", action="store_true", help="make the kernels asynchronous")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        queue = ["-DQUEUE=async"] if options.queued else []
        build = ["gcc", f"-O{options.level}", "-fopenacc", "-foffload=disable", *queue, str(SOURCE),
                 "-o"]
        plain, sanitized = f"{folder}/plain", f"{folder}/sanitized"
        subprocess.run([*build, plain], check=True)
        subprocess.run([options.ferry, "sanitize", *build, sanitized], check=True)
        commands = {"native": [plain], "ferry run": [options.ferry, "run", plain],
                    "ferry sanitize": [sanitized]}
        rounds = [{name: measure([*command, options.side, options.steps])
                   for name, command in commands.items()} for _ in range(options.rounds)]

    if len({output for each in rounds for _, _, output in each.values()}) != 1:
        raise SystemExit("the results differ")
    seconds = {name: statistics.median(each[name][0] for each in rounds) for name in commands}
    memory = {name: statistics.median(each[name][1] for each in rounds) for name in commands}
    for name in commands:
        print(f"{name:15} {seconds[name]:6.2f} s ({seconds[name] / seconds['native']:.2f} times) "
              f"{memory[name]:6.0f} MB ({memory[name] / memory['native']:.2f} times)")


if __name__ == "__main__":
    main()
