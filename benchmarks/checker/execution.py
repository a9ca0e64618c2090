"""Builds a program of one file with GCC, and runs it under `ferry run` or `ferry sanitize`."""

import argparse
import hashlib
import subprocess
from pathlib import Path

import common

SECONDS_PER_RUN = 5
SECONDS_PER_SANITIZED_RUN = 60


def build(source: Path, flags: list[str], launcher: list[str]) -> Path | None:
    compiler = ["gcc" if source.suffix == ".c" else "g++"]
    if common.is_fortran(source):
        compiler = ["gfortran", "-ffree-line-length-none", f"-J{source.parent}"]
    model = "-fopenacc" if common.uses_openacc(source) else "-fopenmp"
    program = source.with_suffix("")
    command = [*launcher, *compiler, "-w", model, "-foffload=disable", *flags, str(source), "-lm",
               "-o", str(program)]
    return program if subprocess.run(command, capture_output=True).returncode == 0 else None


def build_and_run(source: Path, flags: list[str], ferry: str) -> str:
    program = build(source, flags, [])
    if not program:
        return "does not build"
    try:
        done = subprocess.run([ferry, "run", program], capture_output=True, timeout=SECONDS_PER_RUN)
    except subprocess.TimeoutExpired:
        return "hangs"
    return "passes" if done.returncode == 0 else "fails"


def outcome(source: Path, flags: list[str], options: argparse.Namespace) -> str:
    """Returns how the program ends under `ferry run`."""
    if not options.cache:
        return build_and_run(source, flags, options.ferry)
    key = hashlib.sha256(source.read_bytes() + repr([source.name, flags]).encode()).hexdigest()
    entry: Path = options.cache / key
    if not entry.exists():
        options.cache.mkdir(parents=True, exist_ok=True)
        entry.write_text(build_and_run(source, flags, options.ferry))
    return entry.read_text()


def sanitize(ferry: str, source: Path, flags: list[str]) -> common.Verdict:
    program = build(source, flags, [ferry, "sanitize"])
    if not program:
        return common.Verdict([], "does not build")
    try:
        done = subprocess.run([program], capture_output=True, text=True, errors="replace",
                              timeout=SECONDS_PER_SANITIZED_RUN)
    except subprocess.TimeoutExpired as hang:
        so_far = (hang.stderr or b"").decode(errors="replace")
        return common.Verdict(common.findings_in(so_far), "hangs")
    findings = common.findings_in(done.stderr)
    is_explained = done.returncode == (1 if findings else 0)
    return common.Verdict(findings, "" if is_explained else f"exit status {done.returncode}")
