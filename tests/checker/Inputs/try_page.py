"""Tries the two examples that `ferry explain` gives for each rule."""

import re
import subprocess
import sys
from pathlib import Path

folder = Path(sys.argv[1])
link_flags = sys.argv[2:]


def ferry(*arguments):
    return subprocess.run(["ferry", *arguments], capture_output=True, text=True)


def runs_right(source):
    model = "-fopenmp" if "pragma omp" in source.read_text() else "-fopenacc"
    program = source.with_suffix("")
    subprocess.run(["gcc", "-g", model, "-foffload=disable", source, *link_flags, "-o", program],
                   check=True)
    return ferry("run", program).returncode == 0


rules = [line.split()[0] for line in ferry("explain").stdout.splitlines()]
for rule in rules:
    page = ferry("explain", rule).stdout
    wrong, right = folder / f"{rule}-wrong.c", folder / f"{rule}-right.c"
    for source, example in zip((wrong, right), re.findall(r"```c\n(.*?)```", page, re.S),
                               strict=True):
        source.write_text(example)
    found = re.findall(r"\[([a-z-]+)\]$", ferry("check", "--enable", rule, wrong).stdout, re.M)
    assert [name for name in found if name in rules] == [rule], (rule, found)
    assert ferry("check", "--enable", rule, right).returncode == 0, rule
    assert runs_right(right), rule
    if not page.endswith("None.\n"):
        assert ferry("check", "--enable", rule, "--unsafe-fixes", wrong).returncode == 0, rule
        assert runs_right(wrong), rule
print(f"tried {len(rules)} rules")
