"""Sets the checker against the sanitizer, on seeded random programs.

Each program is right as it is made. Most are then broken, by leaving out a directive or by putting
one under a condition. The sanitizer runs it with every setting of its two options. The checker
must report nothing if all those runs are right, and must not exit 0 if any is wrong.
A right program on which it exits 2 is counted apart.

The manual's limits are kept: pointers are not swapped in a recursion, and a program that calls
through a table of functions has no other choice to make.
"""

import itertools
import random
import subprocess
import sys
from pathlib import Path

ARRAYS = ["a", "b", "c"]
OPTIONS = ["first", "second"]
SETTINGS = ["0", "1", "2"]

DIRECTIVES = {
    "acc": {
        "enter": "enter data copyin({})",
        "exit": "exit data delete({})",
        "send": "update device({})",
        "fetch": "update self({})",
        "kernel": "parallel loop present({})",
        "region": "data copy({})",
    },
    "omp": {
        "enter": "target enter data map(to: {})",
        "exit": "target exit data map(delete: {})",
        "send": "target update to({})",
        "fetch": "target update from({})",
        "kernel": "target teams distribute parallel for map(alloc: {})",
        "region": "target data map({})",
    },
}

# No write repeats an earlier value, so the sanitizer sees every stale read.
FRAME = """#include <stdlib.h>
static double *a, *b, *c, stamp, total;
static int n, first, second;
static int gcd(int x, int y) {{ return y ? gcd(y, x % y) : x; }}
{functions}
int main(int argc, char **argv) {{
  n = atoi(argv[1]), first = atoi(argv[2]), second = atoi(argv[3]);
  a = calloc(n, sizeof *a), b = calloc(n, sizeof *b), c = calloc(n, sizeof *c);
{body}
  free(a), free(b), free(c);
  return total < 0;
}}
"""


class Program:
    """`stale` holds the pairs of an array and a side that may be out of date."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.model = self.random.choice(list(DIRECTIVES))
        self.functions = []
        self.stale = set()
        self.has_table = self.random.random() < 0.3
        body = [self.directive("enter", name) for name in ARRAYS]
        body += self.block(depth=0)
        for name in ARRAYS:
            body += self.host_read(name)
        body += [self.directive("exit", name) for name in ARRAYS]
        self.text = FRAME.format(functions="\n".join(self.functions), body="\n".join(body))

    def directive(self, kind, *names):
        sections = ", ".join(f"{name}[0:n]" for name in dict.fromkeys(names))
        return f"#pragma {self.model} " + DIRECTIVES[self.model][kind].format(sections)

    def refresh(self, name, side):
        if (name, side) not in self.stale:
            return []
        self.stale.remove((name, side))
        return [self.directive("fetch" if side == "host" else "send", name)]

    def host_read(self, name):
        return self.refresh(name, "host") + [f"for (int i = 0; i < n; i++) total += {name}[i];"]

    def host_write(self, name):
        lines = self.refresh(name, "host")
        self.stale.add((name, "device"))
        return lines + [f"for (int i = 0; i < n; i++) {name}[i] = stamp += 1000;"]

    def kernel(self, name):
        source = self.random.choice(ARRAYS)
        lines = self.refresh(source, "device") + self.refresh(name, "device")
        self.stale.add((name, "host"))
        return lines + [self.directive("kernel", name, source),
                        f"for (int i = 0; i < n; i++) {name}[i] += {source}[i] + 1;"]

    def restore(self, stale):
        """Leaves nothing out of date that `stale` does not have."""
        return [line for pair in sorted(self.stale - stale) for line in self.refresh(*pair)]

    def repeatable(self, depth):
        """A block that is right however often it runs, or if it does not."""
        lines = self.restore(set())
        return lines, self.block(depth + 1) + self.restore(set())

    def condition(self):
        return self.random.choice(["{}", "!{}", "{} > 1"]).format(self.random.choice(OPTIONS))

    def branch(self, depth):
        before, body = self.repeatable(depth)
        return before + [f"if ({self.condition()}) {{", *body, "}"]

    def loop(self, depth):
        before, body = self.repeatable(depth)
        passes = self.random.choice(["2", "7", "n"])
        return before + [f"for (int step = 0; step < {passes}; step++) {{", *body, "}"]

    def time_loop(self, depth):
        """Only some steps run its second part, and the first of them comes late."""
        before, usual = self.repeatable(depth)
        rare = self.repeatable(depth)[1]
        return before + ["for (int step = 0; step < 12; step++) {", *usual,
                         "if (step % 5 == 4) {", *rare, "}", "}"]

    def region(self, depth):
        """The data is present already, so this copies nothing."""
        heading = self.directive("region", self.random.choice(ARRAYS))
        return [heading, "{", *self.block(depth + 1), "}"]

    def table(self, depth):
        before, body = self.repeatable(depth)
        names = [self.define("void", body), self.define("void", self.repeatable(depth)[1])]
        return before + [f"{{ void (*table[])(void) = {{{', '.join(names)}}};",
                         f"table[{self.condition()} ? 1 : 0](); }}"]

    def swap(self, depth):
        before = self.restore(set())
        left, right = self.random.sample(ARRAYS, 2)
        guard = self.random.choice(["", f"if ({self.condition()}) "])
        swap = f"{guard}{{ double *old = {left}; {left} = {right}; {right} = old; }}"
        return before + [swap] if depth == 0 else before

    def define(self, parameters, body):
        name = f"part{len(self.functions)}"
        text = "\n".join(body).replace("SELF", name)
        self.functions.append(f"static void {name}({parameters}) {{\n{text}\n}}")
        return name

    def call(self, depth):
        name = self.define("void", self.block(depth + 1))
        return [self.random.choice(["{}();", "{{ void (*run)(void) = {}; run(); }}"]).format(name)]

    def recursion(self, depth):
        before, body = self.repeatable(depth)
        name = self.define("int level", [*body, "if (level > 0) SELF(level - 1);"])
        return before + [f"{name}({self.random.choice(['2', 'n'])});"]

    def block(self, depth):
        lines = []
        for _ in range(self.random.randint(1, 4) if depth else 5):
            if depth < 2 and self.random.random() < 0.4:
                choices = [self.table] if self.has_table else [self.branch, self.swap]
                nests = [self.loop, self.time_loop, self.call, self.recursion, self.region]
                lines += self.random.choice(nests + choices)(depth)
            elif self.random.random() < 0.1:
                lines.append("total += gcd(n, 12);")
            else:
                use = self.random.choice([self.kernel] * 2 + [self.host_read, self.host_write])
                lines += use(self.random.choice(ARRAYS))
        return lines

    def mutate(self):
        lines = self.text.splitlines()
        updates = [index for index, line in enumerate(lines) if " update " in line]
        if not updates or self.random.random() < 0.2:
            return
        index = self.random.choice(updates)
        guarded = f"if ({self.condition()}) {{\n{lines[index]}\n}}"
        lines[index] = "" if self.has_table else self.random.choice(["", guarded])
        self.text = "\n".join(lines) + "\n"


def is_right(source, model):
    program = source.with_suffix("")
    flag = "-fopenacc" if model == "acc" else "-fopenmp"
    subprocess.run(["ferry", "sanitize", "gcc", flag, source, "-o", program], check=True)
    return all(subprocess.run([program, "5", *setting], capture_output=True).returncode == 0
               for setting in itertools.product(SETTINGS, repeat=len(OPTIONS)))


def main():
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    verdicts = {"right": 0, "wrong": 0, "false alarm": 0, "missed": 0, "given up": 0}
    for seed in range(count):
        program = Program(seed)
        program.mutate()
        source = folder / f"seed{seed}.c"
        source.write_text(program.text)
        status = subprocess.run(["ferry", "check", "--no-cache", source],
                                capture_output=True).returncode
        if is_right(source, program.model):
            verdict = ["right", "false alarm", "given up"][status]
        else:
            verdict = "wrong" if status != 0 else "missed"
        verdicts[verdict] += 1
        if verdict not in ("right", "wrong"):
            print(f"{source}: {verdict}")
    print(", ".join(f"{verdict}: {number}" for verdict, number in verdicts.items()))


main()
