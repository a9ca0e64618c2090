"""What the checker's benchmarks share: their options, and running `ferry check`."""

import argparse
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

FINDING = re.compile(r"^(.+?):(\d+):\d+: (?:error|warning): (.*) \[([a-z-]+)\]$", re.M)
INCOMPLETE = re.compile(r": not checked: (.*)")


@dataclass(frozen=True)
class Finding:
    line: int
    rule: str
    message: str


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding]
    problem: str  # why some of the file was not checked; empty if all of it was


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("files", nargs="*", type=Path, help="programs of one file each")
    parser.add_argument("--ferry", default="ferry", help="the command to measure")
    parser.add_argument("--flags", type=shlex.split, default=[], help="as in --flags=-Iinclude")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cache", type=Path, help="a folder that remembers how programs ran")
    return parser


def findings_in(output: str) -> list[Finding]:
    return [Finding(int(line), rule, message) for _, line, message, rule in FINDING.findall(output)]


def check(ferry: str, source: Path, flags: list[str]) -> Verdict:
    done = subprocess.run([ferry, "check", "--no-cache", "--timeout=5", source, "--", *flags],
                          capture_output=True, text=True, errors="replace")
    problems = INCOMPLETE.findall(done.stdout)
    if not problems and done.returncode not in (0, 1):
        problems = [f"exit status {done.returncode} {done.stderr.strip()}"]
    return Verdict(findings_in(done.stdout), problems[0] if problems else "")


def uses_openacc(source: Path) -> bool:
    text = source.read_text(errors="replace").lower()
    return "pragma omp" not in text and "!$omp" not in text


def is_fortran(source: Path) -> bool:
    return source.suffix.lower() == ".f90"


def percent(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / whole:.1f}%)" if whole else "none"
