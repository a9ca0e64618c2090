"""Prints a short program that takes minutes to analyse, with a mistake in its last function."""

print("void step0(int *x) {\n#pragma acc parallel loop copy(x[0:9])")
print("for (int i = 0; i < 9; i++) x[i] += i;\n}")
for level in range(1, 12):
    print(f"void step{level}(int *x) {{ step{level - 1}(x); step{level - 1}(x); }}")
for number in range(2000):
    print(f"void root{number}(int *x) {{ step11(x); }}")
print("void small(int *last) {\n#pragma acc parallel loop copy(last)")
print("for (int i = 0; i < 9; i++) last[i] = i;\n}")
