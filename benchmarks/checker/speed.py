#!/usr/bin/env python3
"""Times `ferry check` beside Clang's or Flang's parse, and on a generated program at two sizes.

Times are CPU seconds, with child processes, so parsing in parallel gains nothing here.
"""

import argparse
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import common

REPEATS = 3

STAGE = """
static double *field{n};
static void relax{n}(const double *from, double *to, int rows, int columns) {{
#pragma acc parallel loop collapse(2) present(from[0:rows * columns], to[0:rows * columns])
  for (int r = 1; r < rows - 1; r++)
    for (int c = 1; c < columns - 1; c++)
      to[r * columns + c] = (from[(r - 1) * columns + c] + from[(r + 1) * columns + c]) / 2;
}}
static double stage{n}(int rows, int columns, int steps) {{
  int size = rows * columns;
  double *now = field{n} = calloc(size, sizeof *now), *next = calloc(size, sizeof *next);
  for (int i = 0; i < size; i++) now[i] = next[i] = i % {n} ? 1 : 2;
#pragma acc enter data copyin(now[0:size], next[0:size])
  for (int step = 0; step < steps; step++) {{
    relax{n}(now, next, rows, columns);
    double *old = now;
    now = next;
    next = old;
    if (step % 10 == 0) {{
#pragma acc update self(now[0:size])
      printf("%g\\n", now[size / 2]);
    }}
  }}
#pragma acc exit data copyout(now[0:size]) delete(next[0:size])
  return now[columns + 1];
}}
"""


def generated_program(stages: int) -> str:
    numbers = range(2, stages + 2)
    calls = "".join(f"  sum += stage{n}(size, size + {n}, size);\n" for n in numbers)
    functions = "".join(STAGE.format(n=n) for n in numbers)
    return ("#include <stdio.h>\n#include <stdlib.h>\n" + functions
            + "int main(int argc, char **argv) {\n  int size = atoi(argv[1]);\n  double sum = 0;\n"
            + calls + "  return sum < 0;\n}\n")


def seconds(command: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, capture_output=True)
    return used() - before


def stand_ins_of(ferry: str) -> Path:
    return next(Path(shutil.which(ferry) or ferry).resolve().parents[1].rglob("ferry/stand_ins"))


def clang_command(source: Path, clang: str, ferry: str, flags: list[str]) -> list[str]:
    stand_ins = stand_ins_of(ferry)
    model = ["-fopenacc"] if common.uses_openacc(source) else ["-fopenmp", "-fopenmp-version=52"]
    standard = [] if source.suffix == ".c" else ["-std=gnu++20"]
    return [clang, "-fsyntax-only", "-w", f"-I{stand_ins}", *model, *standard, *flags, str(source)]


def flang_command(source: Path, flang: str, ferry: str, flags: list[str], folder: str) -> list[str]:
    model = ["-fopenacc"] if common.uses_openacc(source) else ["-fopenmp", "-fopenmp-version=52"]
    return [flang, "-fsyntax-only", "-w", f"-I{stand_ins_of(ferry) / 'fortran'}", "-module-dir",
            folder, *model, *flags, str(source)]


def compare_files(options: argparse.Namespace) -> None:
    ours = theirs = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for source in options.files:
            check = [options.ferry, "check", "--no-cache", str(source), "--", *options.flags]
            ours += seconds(check)
            theirs += seconds(
                flang_command(source, options.flang, options.ferry, options.flags, folder)
                if common.is_fortran(source)
                else clang_command(source, options.clang, options.ferry, options.flags))
    print(f"{len(options.files)} files: ferry {ours:.1f} s, compiler {theirs:.1f} s, "
          f"ratio {ours / theirs:.2f}")


def main() -> None:
    parser = common.options(__doc__)
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--flang", default="flang-22")
    parser.add_argument("--stages", type=int, default=200,
                        help="of the smaller generated program; 0 for none")
    options = parser.parse_args()

    if options.files:
        compare_files(options)
    if options.stages == 0:
        return

    times = []
    with tempfile.TemporaryDirectory() as folder:
        for stages in (options.stages, 10 * options.stages):
            source = Path(folder) / "generated.c"
            source.write_text(generated_program(stages))
            if common.check(options.ferry, source, []) != common.Verdict([], ""):
                raise SystemExit("the generated program does not check clean")
            check = [options.ferry, "check", "--no-cache", str(source)]
            times.append(min(seconds(check) for _ in range(REPEATS)))
            clang = clang_command(source, options.clang, options.ferry, [])
            print(f"generated, {source.read_text().count(chr(10))} lines: ferry {times[-1]:.2f} s, "
                  f"clang {min(seconds(clang) for _ in range(REPEATS)):.2f} s")
    print(f"ten times the program takes {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
