#!/usr/bin/env python3
"""Checks a generated program of many files, and a tenth of it, beside Clang's parse of the same.

The program is shaped like a simulation. Each file owns some arrays, which it maps once, and has
many routines with a kernel or a host loop. One time loop calls them all. The last file forgets a
copy back, and a run must find just that mistake. Times are CPU seconds, with child processes.
"""

import argparse
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import common
import speed

ARRAYS_IN_A_FILE = 4
ROUTINES_IN_A_FILE = 100

HEADER = """#include <math.h>
#include <stdio.h>
#include <stdlib.h>
extern int rows, columns;
"""

KERNEL = """
static void routine{number}(double weight) {{
  const int size = rows * columns;
#pragma acc parallel loop collapse(2) present({source}[0:size], {target}[0:size])
  for (int r = 1; r < rows - 1; r++) {{
    for (int c = 1; c < columns - 1; c++) {{
      const int at = r * columns + c;
      const double north = {source}[at - columns];
      const double south = {source}[at + columns];
      const double west = {source}[at - 1];
      const double east = {source}[at + 1];
      double flux = weight * (north + south + west + east);
      if (flux > {number}) {{
        flux = sqrt(flux);
      }}
      {target}[at] += flux;
    }}
  }}
}}
"""

HOST_ROUTINE = """
static void routine{number}(double weight) {{
  double table[16];
  double total = 0;
  for (int k = 0; k < 16; k++) {{
    table[k] = weight * exp(-k / {number}.5);
  }}
  for (int k = 1; k < 16; k++) {{
    if (table[k] > table[k - 1]) {{
      total += table[k];
    }} else {{
      total -= table[k - 1];
    }}
  }}
  if (total > 1e9) {{
    fprintf(stderr, "the table has diverged\\n");
  }}
  balance += total;
}}
"""


def module(index: int, forgets_update: bool) -> str:
    arrays = [f"field{k}" for k in range(ARRAYS_IN_A_FILE)]
    sections = ", ".join(f"{name}[0:rows * columns]" for name in arrays)
    parts = [HEADER, "static double balance;\n", *(f"static double *{name};\n" for name in arrays)]
    for number in range(ROUTINES_IN_A_FILE):
        source, target = (arrays[(number // 2 + k) % len(arrays)] for k in range(2))
        parts.append((HOST_ROUTINE if number % 2 else KERNEL).format(
            number=number, source=source, target=target))
    parts.append(f"void begin{index}(void) {{\n")
    parts += [f"  {name} = calloc(rows * columns, sizeof(double));\n" for name in arrays]
    parts.append(f"#pragma acc enter data copyin({sections})\n}}\nvoid step{index}(void) {{\n")
    parts += [f"  routine{number}(0.25);\n" for number in range(ROUTINES_IN_A_FILE)]
    clause = "delete" if forgets_update else "copyout"
    parts.append(f"}}\ndouble end{index}(void) {{\n#pragma acc exit data {clause}({sections})\n"
                 "  return balance + field0[columns + 1];\n}\n")
    return "".join(parts)


def write_program(folder: Path, files: int) -> list[Path]:
    def each(pattern: str) -> str:
        return "".join(pattern.format(index) + "\n" for index in range(files))

    for index in range(files):
        (folder / f"part{index}.c").write_text(module(index, index == files - 1))
    (folder / "main.c").write_text(
        HEADER + each("void begin{0}(void), step{0}(void); double end{0}(void);")
        + "int rows, columns;\nint main(int argc, char **argv) {\n  double sum = 0;\n"
        + "  rows = atoi(argv[1]), columns = atoi(argv[2]);\n" + each("  begin{}();")
        + "  for (int step = 0; step < rows; step++) {\n" + each("    step{}();") + "  }\n"
        + each("  sum += end{}();") + "  return sum < 0;\n}\n")
    return sorted(folder.glob("*.c"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # resident, of the largest process
    output: str


def cost_of(command: list[str]) -> Cost:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        usage = os.wait4(process.pid, 0)[2]
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6, output)


def measure(files: int, options: argparse.Namespace) -> float:
    with tempfile.TemporaryDirectory() as folder:
        sources = write_program(Path(folder), files)
        lines = sum(source.read_text().count("\n") for source in sources)
        ours = cost_of([options.ferry, "check", "--no-cache", f"-j{options.jobs}", folder])
        theirs = sum(speed.seconds(speed.clang_command(source, options.clang, options.ferry, []))
                     for source in sources)
    print(f"{lines} lines, {files * ARRAYS_IN_A_FILE} arrays: ferry {ours.seconds:.1f} s and "
          f"{ours.gigabytes:.2f} GB, clang {theirs:.1f} s, ratio {ours.seconds / theirs:.2f}")
    rules = [finding.rule for finding in common.findings_in(ours.output)]
    if rules != ["stale-on-host"] or common.INCOMPLETE.search(ours.output):
        raise SystemExit("the check was not whole, or did not find just the mistake:\n"
                         + ours.output[-2000:])
    return ours.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ferry", default="ferry", help="the command to measure")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--files", type=int, default=500, help="of the larger program")
    options = parser.parse_args()
    small = measure(options.files // 10, options)
    large = measure(options.files, options)
    print(f"ten times the program takes {large / small:.1f} times as long")


if __name__ == "__main__":
    main()
