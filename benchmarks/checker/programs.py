"""Makes seeded random programs that map their data rightly, in C, C++ and Fortran.

Each has what tempts a fix to do harm: routines with callers of different sizes, a macro that is 0
in one build, kernels that skip elements or follow indices, labels, and pragmas on loops. It prints
sums of its arrays.
"""

import random
import re
from dataclasses import dataclass

ARRAYS = ["a", "b", "c"]
SUFFIXES = [".c", ".cpp", ".f90"]
OTHER_BUILD = "-DGHOST=1"

OPENMP_CLAUSES = {"copyin": "map(to: ", "copyout": "map(from: ", "copy": "map(tofrom: ",
                  "create": "map(alloc: ", "present": "map(alloc: ", "delete": "map(release: ",
                  "self": "from(", "device": "to("}
OPENMP_NAMES = {"parallel loop": "target teams distribute parallel LOOP",
                "enter data": "target enter data", "exit data": "target exit data",
                "update": "target update", "wait": "taskwait", "routine seq": "declare target"}


@dataclass(frozen=True)
class Kernel:
    """It reads x and changes y. The body is in the form that C and Fortran nearly share."""
    body: str
    sets_all: bool = False
    clause: str = ""
    condition: str = ""


KERNELS = [
    Kernel("y[i] = y[i] + x[i]"),
    Kernel("y[i] = 2 * x[i] + 1", sets_all=True),
    Kernel("y[i] = x[i] + 3", condition="x[i] > 4"),
    Kernel("y[i] = x[at[i]] + 1", sets_all=True),
    Kernel("y[i] = x[LAST - i] + 2", sets_all=True),
    Kernel("y[i] = halved(x[i])", sets_all=True),
    Kernel("y[i] = x[i] + shift", sets_all=True, clause="firstprivate(shift)"),
    Kernel("total = total + x[i]", clause="reduction(+: total)"),
]


class Writer:
    """The spelling of one language and model."""

    def __init__(self, suffix: str, model: str, length: str) -> None:
        self.is_fortran = suffix == ".f90"
        self.suffix = suffix
        self.model = model
        self.length = length

    def section(self, name: str) -> str:
        return f"{name}(0:{self.length} - 1)" if self.is_fortran else f"{name}[0:{self.length}]"

    def clause(self, kind: str, *names: str) -> str:
        opening = OPENMP_CLAUSES[kind] if self.model == "omp" else kind + "("
        return opening + ", ".join(map(self.section, names)) + ")"

    def directive(self, name: str, *clauses: str) -> str:
        if self.model == "omp":
            name = OPENMP_NAMES[name].replace("LOOP", "do" if self.is_fortran else "for")
        start = "!$" if self.is_fortran else "#pragma "
        return " ".join([start + self.model, name, *filter(None, clauses)])

    def expression(self, text: str) -> str:
        text = text.replace("LAST", f"{self.length} - 1")
        return text.replace("[", "(").replace("]", ")") if self.is_fortran else text

    def statement(self, text: str, condition: str = "") -> str:
        test = f"if ({self.expression(condition)}) " if condition else ""
        return test + self.expression(text) + ("" if self.is_fortran else ";")

    def call(self, text: str) -> str:
        return f"call {text}" if self.is_fortran else f"{text};"

    def loop(self, counter: str, count: str, body: list[str]) -> list[str]:
        if self.is_fortran:
            return [f"do {counter} = 0, {count} - 1", *body, "end do"]
        return [f"for (int {counter} = 0; {counter} < {count}; {counter}++) {{", *body, "}"]

    def routine(self, name: str, body: list[str]) -> list[str]:
        if not self.is_fortran:
            return [f"static void {name}(double *x, double *y, int *at, int n) {{",
                    "double shift = n, total = 0;", *body, "result += total;", "}"]
        return [f"subroutine {name}(x, y, at, n)", "integer :: n, i, at(0:*)",
                "real(8) :: x(0:*), y(0:*), shift, total", "shift = n", "total = 0", *body,
                "result = result + total", "end subroutine"]


C_FRAME = """int printf(const char *, ...);
void *calloc(unsigned long, unsigned long);
#ifndef GHOST
#define GHOST 0
#endif
static double result;
{declared}
static double halved(double value);
{end}
{routines}
static double halved(double value) {{ return value / 2; }}
static void run(int n, int mode) {{
double *a = (double *)calloc({length}, 8), *b = (double *)calloc({length}, 8);
double *c = (double *)calloc({length}, 8);
int *at = (int *)calloc({length}, 4);
{body}
}}
int main(int argc, char **argv) {{
run(8, 0);
run(20 + argc, 1);
printf("%.3f\\n", result);
}}
"""

FORTRAN_FRAME = """module work
implicit none
integer, parameter :: GHOST = 0
real(8) :: result = 0
contains
real(8) function halved(value)
real(8), value :: value
{declared}
halved = value / 2
end function
{routines}
subroutine run(n, mode)
integer :: n, mode, i, step
real(8), allocatable :: a(:), b(:), c(:)
integer, allocatable :: at(:)
allocate(a(0:{length} - 1), b(0:{length} - 1), c(0:{length} - 1), at(0:{length} - 1))
{body}
end subroutine
end module
program main
use work
call run(8, 0)
call run(20 + command_argument_count(), 1)
print '(f0.3)', result
end program
"""


class Program:
    """With `is_resident` the arrays stay mapped, and `stale` has the sides that lag."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        length = self.random.choice(["n", "n", "n + 2", "n + 2 * GHOST"])
        self.writer = Writer(SUFFIXES[seed % len(SUFFIXES)], self.random.choice(["acc", "omp"]),
                             length)
        self.suffix = self.writer.suffix
        self.is_resident = self.random.random() < 0.5
        self.is_queued = (self.is_resident and self.writer.model == "acc"
                          and self.random.random() < 0.5)
        self.routines: dict[Kernel, list[str]] = {}
        self.stale: set[tuple[str, str]] = set()
        self.is_busy = False
        self.text = self.framed(self.body())

    def framed(self, body: list[str]) -> str:
        writer = self.writer
        is_bracketed = writer.model == "omp" and not writer.is_fortran
        text = (FORTRAN_FRAME if writer.is_fortran else C_FRAME).format(
            declared=writer.directive("routine seq"),
            end="#pragma omp end declare target" if is_bracketed else "",
            routines="\n".join(line for lines in self.routines.values() for line in lines),
            length=writer.length, body="\n".join(body))
        if self.suffix == ".cpp":
            text = re.sub(r"^(?=int printf|void \*calloc)", 'extern "C" ', text, flags=re.M)
        return text

    def body(self) -> list[str]:
        writer = self.writer
        start = [writer.statement(f"{name}[i] = i + {k}") for k, name in enumerate(ARRAYS)]
        lines = writer.loop("i", writer.length, [*start, writer.statement("at[i] = LAST - i")])
        if self.is_resident:
            lines.append(writer.directive("enter data", writer.clause("copyin", *ARRAYS, "at")))
        lines += self.steps(2)
        lines += self.settle()
        lines += writer.loop("step", "3", self.steps(3) + self.settle())
        lines += self.kernel(self.random.choice(ARRAYS)) + self.wait()
        if self.is_resident:
            lines += [line for name in ARRAYS for line in self.refresh(name, "device")]
            lines.append(writer.directive("exit data", writer.clause("copyout", *ARRAYS),
                                          writer.clause("delete", "at")))
            self.stale.clear()
        return lines + [line for name in ARRAYS for line in self.host_read(name)]

    def steps(self, count: int) -> list[str]:
        uses = [self.kernel, self.kernel, self.host_read, self.host_write]
        return [line for _ in range(count)
                for line in self.random.choice(uses)(self.random.choice(ARRAYS))]

    def wait(self) -> list[str]:
        was_busy, self.is_busy = self.is_busy, False
        return [self.writer.directive("wait")] if was_busy else []

    def refresh(self, name: str, side: str) -> list[str]:
        if (name, side) not in self.stale or not self.is_resident:
            return []
        self.stale.remove((name, side))
        clause = self.writer.clause("self" if side == "host" else "device", name)
        return self.wait() + [self.writer.directive("update", clause)]

    def settle(self) -> list[str]:
        """After this, it is right to go round a loop."""
        return [line for pair in sorted(self.stale) for line in self.refresh(*pair)] + self.wait()

    def host_loop(self, statement: str) -> list[str]:
        writer = self.writer
        loop = writer.loop("i", writer.length, [writer.statement(statement)])
        style = self.random.randrange(4)
        if style == 0:
            return ["!GCC$ ivdep" if writer.is_fortran else "#pragma GCC ivdep", *loop]
        if style == 1 and not writer.is_fortran:
            return ["switch (mode) {", "case 0:", "case 1:", *loop, "}"]
        return loop

    def host_read(self, name: str) -> list[str]:
        return self.refresh(name, "host") + self.host_loop(f"result = result + {name}[i] * (i + 1)")

    def host_write(self, name: str) -> list[str]:
        lines = self.refresh(name, "host")
        self.stale.add((name, "device"))
        return lines + self.host_loop(f"{name}[i] = {name}[i] + 5")

    def kernel(self, name: str) -> list[str]:
        source = self.random.choice([other for other in ARRAYS if other != name])
        kernel = self.random.choice(KERNELS)
        lines = self.refresh(source, "device") + self.refresh(name, "device")
        if "y[i]" in kernel.body:
            self.stale.add((name, "host"))
        routine = f"kernel{KERNELS.index(kernel)}"
        is_queued = self.is_queued and not kernel.clause
        lines += [] if is_queued else self.wait()
        self.is_busy |= is_queued
        self.routines[kernel] = self.writer.routine(routine, self.offloaded(kernel, is_queued))
        return lines + [self.writer.call(f"{routine}({source}, {name}, at, n)")]

    def offloaded(self, kernel: Kernel, is_queued: bool) -> list[str]:
        writer = self.writer
        inputs = ["x", "at"] if "at[" in kernel.body else ["x"]
        clauses = [writer.clause("present" if self.is_resident else "copyin", *inputs)]
        if "y[i]" in kernel.body:
            kind = "present" if self.is_resident else "copyout" if kernel.sets_all else "copy"
            clauses.append(writer.clause(kind, "y"))
        directive = writer.directive("parallel loop", *clauses, kernel.clause,
                                     "async(1)" if is_queued else "")
        body = [writer.statement(kernel.body, kernel.condition)]
        return [directive, *writer.loop("i", writer.length, body)]
