"""Random programs that have kernels and no data directives, for `ferry map`.

Each is right where host and device share memory. Its arrays are stored in several ways, and a time
loop mixes kernels with host code that reads, writes, swaps and reallocates them. Some also have a
mesh of cells, of which the host picks a few. All values are small integers, so the output does not
depend on the order of a sum.
"""

import random
from dataclasses import dataclass, field

Lines = list[str]

C_PRELUDE = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
{includes}
#define N {size}
typedef struct {{ int n, scale; long *u, *v, *spare; }} Grid;
typedef struct {{ long *state, height, slope[2]; }} Cell;
typedef struct {{ int n, border[6]; Cell *cell; }} Mesh;
long table[16], offset;
{globals}

static long *make(int n) {{ return (long *)calloc(n, sizeof(long)); }}
static long look_up(long x) {{ return table[x % 16] + offset; }}
static void fill(int n, long *x, int c) {{
  for (int i = 0; i < n; i++) x[i] = (i * c) % 97;
}}
static long peek(int n, const long *x) {{
  long total = 0;
  for (int i = 0; i < n; i++) total += x[i] * (i % 7);
  return total;
}}
static void blend(int n, long *x, const long *y, int c) {{
{kernel}
  for (int i = 0; i < n; i++) x[i] = (x[i] + c * y[i] + i) % 1000;
}}
static void shade(int n, long *x, const long *y, int on_device) {{
{kernel} if(on_device)
  for (int i = 1; i < n - 1; i++) x[i] = (x[i] + y[i + 1] + 3) % 1000;
}}
static long total_of(int n, const long *x) {{
  long total = 0;
{kernel} reduction(+: total)
  for (int i = 0; i < n; i++) total += x[i];
  return total;
}}
static void smooth(int n, long *x, int c) {{
  long *work = (long *)malloc(n * sizeof *work);
{kernel}
  for (int i = 0; i < n; i++) work[i] = x[i] + x[(i + 1) % n];
  if (c % 3 == 0) {{
    free(work);
    return;
  }}
  work[0] = c;
{kernel}
  for (int i = 0; i < n; i++) x[i] = work[i] % 1000;
  free(work);
}}
static void descend(int n, long *x, long *y, int depth) {{
  if (depth == 0) return;
  blend(n, x, y, depth);
  x[depth] = y[n - depth] % 50;
  descend(n, y, x, depth - 1);
}}
static void advance(Grid *grid) {{
{kernel}
  for (int i = 0; i < grid->n; i++) grid->u[i] = (grid->u[i] + grid->scale * grid->v[i]) % 1000;
}}
static void build(Mesh *mesh, int n) {{
  mesh->n = n;
  mesh->cell = (Cell *)calloc(n, sizeof(Cell));
  for (int i = 0; i < n; i++) mesh->cell[i].state = make(3);
  for (int i = 0; i < 6; i++) mesh->border[i] = (i * 29 + 5) % n;
}}
static void relax(Mesh *mesh) {{
{kernel}
  for (int i = 0; i < mesh->n; i++) {{
    Cell *cell = &mesh->cell[i];
    cell->state[1] = (cell->state[1] + cell->state[0] + cell->height + i) % 1000;
    cell->slope[1] = (cell->slope[1] + cell->slope[0] + cell->state[2] + 1) % 1000;
  }}
}}
static long survey(const Mesh *mesh) {{
  long total = 0;
  for (int i = 0; i < mesh->n; i++) total += peek(3, mesh->cell[i].state) + mesh->cell[i].slope[1];
  return total;
}}
"""

FORTRAN_PRELUDE = """module state
  implicit none
  integer, parameter :: size0 = {size}
  type grid_type
    integer :: n, scale
    integer(8), allocatable :: u(:), v(:), spare(:)
  end type
  type cell_type
    integer(8), allocatable :: state(:)
    integer(8) :: height, slope(2)
  end type
  type mesh_type
    integer :: n, border(6)
    type(cell_type), allocatable :: cell(:)
  end type
  integer(8) :: table(0:15), offset
  integer(8), allocatable :: plane(:, :)
{globals}
contains
  integer(8) function look_up(x)
    integer(8), value :: x
    look_up = table(mod(x, 16_8)) + offset
  end function
  subroutine fill(n, x, c)
    integer, intent(in) :: n, c
    integer(8), intent(out) :: x(n)
    integer :: i
    do i = 1, n
      x(i) = mod(i * c, 97)
    end do
  end subroutine
  integer(8) function peek(n, x)
    integer, intent(in) :: n
    integer(8), intent(in) :: x(:)
    peek = sum(x(1:n:2)) + 3 * sum(x)
  end function
  subroutine blend(n, x, y, c)
    integer, intent(in) :: n, c
    integer(8), intent(inout) :: x(n)
    integer(8), intent(in) :: y(:)
    integer :: i
{kernel}
    do i = 1, n
      x(i) = mod(x(i) + c * y(i) + i, 1000_8)
    end do
  end subroutine
  subroutine shade(n, x, y, on_device)
    integer, intent(in) :: n
    integer(8), intent(inout) :: x(n)
    integer(8), intent(in) :: y(n)
    logical, intent(in) :: on_device
    integer :: i
{kernel} if(on_device)
    do i = 2, n - 1
      x(i) = mod(x(i) + y(i + 1) + 3, 1000_8)
    end do
  end subroutine
  integer(8) function total_of(n, x)
    integer, intent(in) :: n
    integer(8), intent(in) :: x(n)
    integer(8) :: total
    integer :: i
    total = 0
{kernel} reduction(+: total)
    do i = 1, n
      total = total + x(i)
    end do
    total_of = total
  end function
  subroutine smooth(n, x, c)
    integer, intent(in) :: n, c
    integer(8), intent(inout) :: x(n)
    integer(8) :: work(n)
    integer :: i
{kernel}
    do i = 1, n
      work(i) = x(i) + x(mod(i, n) + 1)
    end do
    if (mod(c, 3) == 0) return
    work(1) = c
{kernel}
    do i = 1, n
      x(i) = mod(work(i), 1000_8)
    end do
  end subroutine
  recursive subroutine descend(n, x, y, depth)
    integer, intent(in) :: n, depth
    integer(8), intent(inout) :: x(n), y(n)
    if (depth == 0) return
    call blend(n, x, y, depth)
    x(depth) = mod(y(n - depth), 50_8)
    call descend(n, y, x, depth - 1)
  end subroutine
  subroutine advance(grid)
    type(grid_type), intent(inout) :: grid
    integer :: i
{kernel}
    do i = 1, grid%n
      grid%u(i) = mod(grid%u(i) + grid%scale * grid%v(i), 1000_8)
    end do
  end subroutine
  subroutine build(mesh, n)
    type(mesh_type), intent(inout) :: mesh
    integer :: n, i
    mesh%n = n
    allocate(mesh%cell(n), plane(0:4, n))
    plane = 1
    do i = 1, n
      allocate(mesh%cell(i)%state(3))
      mesh%cell(i)%state = 0
      mesh%cell(i)%height = 0
      mesh%cell(i)%slope = 0
    end do
    mesh%border = [(mod(i * 29 + 5, n) + 1, i = 1, 6)]
  end subroutine
  subroutine relax(mesh)
    type(mesh_type), intent(inout) :: mesh
    integer :: i
{kernel}
    do i = 1, mesh%n
      mesh%cell(i)%state(2) = mod(sum(mesh%cell(i)%state) + mesh%cell(i)%height + i, 1000_8)
      mesh%cell(i)%slope(2) = mod(sum(mesh%cell(i)%slope) + plane(1, i), 1000_8)
      plane(3, i) = mod(plane(3, i) + plane(2, i), 1000_8)
    end do
  end subroutine
  integer(8) function survey(mesh)
    type(mesh_type), intent(in) :: mesh
    integer :: i
    survey = sum(plane)
    do i = 1, mesh%n
      survey = survey + mesh%cell(i)%state(2) + mesh%cell(i)%slope(2)
    end do
  end function
end module
"""

# How an array is stored: where it is declared, and how it is made, named and freed.
C_STORAGE = {
    "heap": ("", "long *@ = (long *)malloc(n * sizeof(long));", "@", "free(@);"),
    "wrapped": ("", "long *@ = make(n);", "@", "free(@);"),
    "static": ("long @[N];", "", "@", ""),
    "global": ("long *@;", "@ = make(n);", "@", "free(@);"),
    "stack": ("", "long @[N];", "@", ""),
    "shifted": ("", "long *@_block = make(n + 4), *@ = @_block + 2;", "@", "free(@_block);"),
}
CXX_STORAGE = {
    **C_STORAGE,
    "new": ("", "long *@ = new long[n]();", "@", "delete[] @;"),
    "vector": ("", "std::vector<long> @(n);", "@.data()", ""),
}
FORTRAN_STORAGE = {
    "heap": ("", "allocate(@(n))", "@", "deallocate(@)"),
    "static": ("  integer(8) :: @(size0)", "", "@", ""),
    "global": ("  integer(8), allocatable :: @(:)", "allocate(@(n))", "@", "deallocate(@)"),
}

# `x` and `y` are arrays, `c` a small number, and `low` and `high` subscripts.
C_STEPS = [
    "blend(n, {x}, {y}, {c});",
    "blend(n, {x}, {x}, {c});",
    "blend({high} - {low}, {x} + {low}, {y}, {c});",
    "shade(n, {x}, {y}, 0);\nshade(n, {y}, {x}, step < {c});",
    "check += total_of(n, {x});",
    "smooth(n, {x}, step + {c});",
    "descend(n, {x}, {y}, {c});",
    "{{\nlong *p = {x};\nKERNEL\nfor (int i = {low}; i < {high}; i++) p[i] = (i + step) % 90;\n}}",
    "{{\nlong *p = {x};\nKERNEL\nfor (int i = 0; i < n; i++) p[i] = {c};\n}}",
    "{{\nlong *p = {x}, *q = {y};\nKERNEL\nfor (int i = 0; i < n; i++) p[i] = look_up(q[i]);\n}}",
    "{{\nlong *p = {x};\nQUEUED\nfor (int i = 0; i < n; i++) p[i] = p[i] / 2 + 1;\nWAIT\n}}",
    "{x}[{low}] = step + {c};",
    "{x}[{high} - 1] += {y}[{low}] % 9;",
    "{x}[{y}[{low}] % n] = {c};",
    "check += {x}[{low}] + {y}[{high} - 1];",
    "check += peek(n, {x});",
    "check += peek({high} - {low}, {x} + {low});",
    "fill(n, {x}, step + {c});",
    "fill({high} - {low}, {x} + {low}, {c});",
    "for (int i = {low}; i < {high}; i++) {x}[i] = {y}[i] % 31 + step;",
    "for (int i = {high} - 1; i >= {low}; i--) check += {x}[i];",
    "for (int i = {low}; i < {high}; i += 3) {x}[i] = step;",
    "for (int i = 0; i < n; i++)\nif ({y}[i] % 5 == 0) {x}[i] = {c};",
    "for (int i = 0; i < n; i++) {{\nif ({y}[i] % 11 == {c}) break;\n{x}[i] = i % 13;\n}}",
    "memcpy({x}, {y}, ({high} - {low}) * sizeof(long));",
    "if ({x}[{low}] % 2) blend(n, {y}, {x}, {c});",
    "table[step % 16] = {c} + step;",
    "offset = step + {c};",
]
C_GRID_STEPS = [
    "advance(&grid);",
    "advance(&grid);",
    "grid.scale = step + {c};",
    "grid.spare[0] += step;",
    "{{\nlong *old = grid.u;\ngrid.u = grid.v;\ngrid.v = old;\n}}",
]
C_MESH_STEPS = [
    *["relax(&mesh);"] * 4,
    "for (int i = 0; i < 6; i++) check += mesh.cell[mesh.border[i]].state[1];",
    "for (int i = 1; i < {c}; i++) mesh.cell[mesh.border[i]].slope[0] = step + i;",
    "for (int i = 0; i < 6; i++)\nif (i % 2) mesh.cell[mesh.border[i]].state[2] = step;",
    "for (int i = 0; i < 6; i++)\nmesh.cell[mesh.border[i]].height = mesh.border[i] = i + {c};",
    "for (int i = {low}; i < {high}; i++)\nfor (int j = 0; j < 3; j++) mesh.cell[i].state[j] = j;",
    "for (int i = {low}; i < {high}; i++) mesh.cell[i].state[0] = {x}[i] % 7;",
    "for (int i = 0; i < 3; i++) mesh.cell[{low} + i].state[i] = step;",
    "mesh.cell[{low}].height = mesh.cell[{high} - 1].slope[1] % 9;",
    "mesh.border[{c}] = step;",
]
C_HEAP_STEPS = [
    "{{\nlong *old = {x};\n{x} = {y};\n{y} = old;\n}}",
    "{x} = (long *)realloc({x}, (n + step + {c}) * sizeof(long));",
    "free({x});\n{x} = make(n);",
]
VECTOR_STEPS = ["{x}.push_back(step);", "{x}.swap({y});", "{x} = {y};", "{x}.resize(n + step);",
                "{x}.insert({x}.begin() + {c}, step);",
                "{x}.push_back({c});\n{x}.erase({x}.begin());",
                "for (long &each : {x}) each = each % 17 + {c};",
                "std::transform({x}.begin(), {x}.begin() + n, {y}.begin(),\n"
                "[&](long each) {{ return each % 19 + step; }});"]

FORTRAN_STEPS = [
    "call blend(n, {x}, {y}, {c})",
    "call blend({high} - {low}, {x}({low} + 1:{high}), {y}, {c})",
    "call shade(n, {x}, {y}, .false.)\ncall shade(n, {y}, {x}, step < {c})",
    "check = check + total_of(n, {x})",
    "call smooth(n, {x}, step + {c})",
    "call descend(n, {x}, {y}, {c})",
    "KERNEL\ndo i = {low} + 1, {high}\n{x}(i) = mod(i + step, 90)\nend do",
    "KERNEL\ndo i = 1, n\n{x}(i) = {c}\nend do",
    "KERNEL\ndo i = 1, n\n{x}(i) = look_up({y}(i))\nend do",
    "QUEUED\ndo i = 1, n\n{x}(i) = {x}(i) / 2 + 1\nend do\nWAIT",
    "{x}({low} + 1) = step + {c}",
    "{x}({high}) = {x}({high}) + mod({y}({low} + 1), 9_8)",
    "{x}(mod({y}({high}), int(n, 8)) + 1) = {c}",
    "check = check + {x}({low} + 1) + {y}({high})",
    "check = check + peek(n, {x})",
    "check = check + sum({x}({low} + 1:{high}))",
    "call fill(n, {x}, step + {c})",
    "{x}({low} + 1:{high}) = mod({y}({low} + 1:{high}), 31_8) + step",
    "{x}({low} + 1:{high}:3) = step",
    "where (mod({y}, 5_8) == 0) {x} = {c}",
    "do i = 1, n\nif (mod({y}(i), 11_8) == {c}) exit\n{x}(i) = mod(i, 13)\nend do",
    "{x} = {y}",
    "if (mod({x}({high}), 2_8) == 1) call blend(n, {y}, {x}, {c})",
    "table(mod(step, 16)) = {c} + step",
    "offset = step + {c}",
]
FORTRAN_GRID_STEPS = [
    "call advance(grid)",
    "call advance(grid)",
    "grid%scale = step + {c}",
    "grid%spare(1) = grid%spare(1) + step",
    "call move_alloc(grid%u, old)\ncall move_alloc(grid%v, grid%u)\ncall move_alloc(old, grid%v)",
]
FORTRAN_MESH_STEPS = [
    *["call relax(mesh)"] * 4,
    "do i = 1, 6\ncheck = check + mesh%cell(mesh%border(i))%state(2)\nend do",
    "do i = 2, {c}\nmesh%cell(mesh%border(i))%slope(1) = step + i\nend do",
    "do i = {low} + 1, {high}\nmesh%cell(i)%state(:) = {c}\nend do",
    "do i = {low} + 1, {high}\nmesh%cell(i)%state(1) = mod({x}(i), 7_8)\nend do",
    "mesh%cell({high})%height = mod(mesh%cell({low} + 1)%slope(2), 9_8)",
    "mesh%border({c}) = step + 1",
    "plane(2, {high}) = step + {c}",
    "plane(1:2, {low} + 1) = mod(plane(3, {high}), 9_8)",
    "plane(:, {high}) = plane(:, {low} + 1)",
    "plane(1, :) = step",
]
FORTRAN_HEAP_STEPS = [
    "call move_alloc({x}, old)\ncall move_alloc({y}, {x})\ncall move_alloc(old, {y})",
    "deallocate({x})\nallocate({x}(n))\n{x} = {c}",
]

# An array may also be taken for `rows` rows of `width` elements. These are the bounds of a box in
# it, of which some cross.
BOX_ROWS = [("0", "rows"), ("0", "rows"), ("1", "rows - 1"), ("step", "3")]
BOX_COLUMNS = [("0", "width"), ("0", "width - 1"), ("1", "width - 1"), ("2", "step")]

CXX_HEADERS = {"std::transform": "algorithm", "std::vector": "vector"}

DIRECTIVES = {
    ("acc", False): ("#pragma acc parallel loop", " async(1)", "#pragma acc wait"),
    ("acc", True): ("!$acc parallel loop", " async(1)", "!$acc wait"),
    ("omp", False): ("#pragma omp target teams distribute parallel for", " nowait",
                     "#pragma omp taskwait"),
    ("omp", True): ("!$omp target teams distribute parallel do", " nowait", "!$omp taskwait"),
}


@dataclass
class Program:
    chance: random.Random
    suffix: str
    model: str
    has_grid: bool
    has_mesh: bool
    storage: dict[str, str] = field(default_factory=dict)  # by array

    @property
    def is_fortran(self) -> bool:
        return self.suffix == ".f90"

    @property
    def kinds(self) -> dict[str, tuple[str, str, str, str]]:
        return {".c": C_STORAGE, ".cpp": CXX_STORAGE, ".f90": FORTRAN_STORAGE}[self.suffix]

    def parts(self, index: int) -> Lines:
        """Returns one column of the storage table, for each array that has an entry there."""
        texts = (self.kinds[kind][index].replace("@", name) for name, kind in self.storage.items())
        return [text for text in texts if text]

    def arrays(self) -> Lines:
        members = ["grid%u", "grid%v"] if self.is_fortran else ["grid.u", "grid.v"]
        return self.parts(2) + (members if self.has_grid else [])

    def simple_step(self) -> str:
        chance = self.chance
        steps, arrays = FORTRAN_STEPS if self.is_fortran else C_STEPS, self.arrays()
        heap = [name for name, kind in self.storage.items()
                if kind in ("heap", "wrapped", "global")]
        vectors = [name for name, kind in self.storage.items() if kind == "vector"]
        roll = chance.random()
        if roll < 0.15 and self.has_grid:
            steps = FORTRAN_GRID_STEPS if self.is_fortran else C_GRID_STEPS
        elif 0.15 <= roll < 0.23 and len(heap) > 1:
            steps, arrays = FORTRAN_HEAP_STEPS if self.is_fortran else C_HEAP_STEPS, heap
        elif 0.23 <= roll < 0.35 and len(vectors) > 1:
            steps, arrays = VECTOR_STEPS, vectors
        elif roll >= 0.5 and self.has_mesh:
            steps = FORTRAN_MESH_STEPS if self.is_fortran else C_MESH_STEPS
        x, y = chance.sample(arrays, 2)
        low, high = chance.choice([("0", "n"), ("0", "8"), ("n / 2", "n"), ("1", "n / 4"),
                                   ("(n - 6)", "n"), ("step", "(step + 5)")])
        return chance.choice(steps).format(x=x, y=y, c=chance.randint(1, 5), low=low, high=high)

    def box(self, statement: str, bounds: tuple[str, ...]) -> str:
        """Returns loops that run the statement for each subscript `@` of the box."""
        top, bottom, left, right = bounds
        if self.is_fortran:
            return (f"do j = {top}, {bottom} - 1\ndo i = {left}, {right} - 1\n"
                    f"{statement.replace('[@]', '(j * width + i + 1)')}\nend do\nend do")
        return (f"for (int j = {top}; j < {bottom}; j++)\nfor (int i = {left}; i < {right}; i++) "
                f"{statement.replace('@', 'j * width + i')};")

    def refill(self) -> str:
        """A kernel fills one box, and then the host fills and reads the same or others."""
        chance, array = self.chance, self.chance.choice(self.arrays())
        boxes = [chance.choice(BOX_ROWS) + chance.choice(BOX_COLUMNS) for _ in range(2)]
        kernel = "KERNEL\n" + self.box(f"{array if self.is_fortran else 'p'}[@] = i + step",
                                       boxes[0])
        if not self.is_fortran:
            kernel = f"{{\nlong *p = {array};\n{kernel}\n}}"
        statements = [f"{array}[@] = j + 20", f"{array}[@] = i + 40", f"check = check + {array}[@]"]
        return "\n".join([kernel, *(self.box(chance.choice(statements), chance.choice(boxes))
                                    for _ in range(chance.randint(1, 3)))])

    def step(self, depth: int) -> str:
        roll = self.chance.random()
        period = self.chance.randint(2, 4)
        test = f"mod(step, {period}) == 1" if self.is_fortran else f"step % {period} == 1"
        if roll < 0.1:
            return self.refill()
        if depth == 0 or roll < 0.7:
            return self.simple_step()
        first, second = self.block(depth - 1, 3), self.block(depth - 1, 2)
        if roll < 0.75 and depth == 2:
            return f"if ({test}) cycle" if self.is_fortran else f"if ({test}) continue;"
        if roll < 0.85:
            return (f"if ({test}) then\n{first}\nend if" if self.is_fortran
                    else f"if ({test}) {{\n{first}\n}}")
        if roll < 0.93:
            return (f"if ({test}) then\n{first}\nelse\n{second}\nend if" if self.is_fortran
                    else f"if ({test}) {{\n{first}\n}} else {{\n{second}\n}}")
        return (f"do k{depth} = 1, step - 2\n{first}\nend do" if self.is_fortran
                else f"for (int k{depth} = 2; k{depth} < step; k{depth}++) {{\n{first}\n}}")

    def block(self, depth: int, most: int) -> str:
        return "\n".join(self.step(depth) for _ in range(self.chance.randint(1, most)))

    def c_main(self) -> Lines:
        grid = ["Grid grid = {n, 1, make(n), make(n), make(4)};"] if self.has_grid else []
        unset = [self.kinds[kind][2].replace("@", name) for name, kind in self.storage.items()
                 if kind in ("heap", "stack") or self.chance.random() < 0.5]
        return ["int main(int argc, char **argv) {",
                "int n = argc > 1 ? atoi(argv[1]) : N, step = 0;",
                "int rows = n / 8, width = argc > 2 ? atoi(argv[2]) : 7;",
                "long check = 0;", *self.parts(1), *grid,
                *(["Mesh mesh;", "build(&mesh, n);"] if self.has_mesh else []),
                *(f"fill(n, {name}, {index + 2});" for index, name in enumerate(unset)),
                self.block(1, 2), "for (step = 0; step < 6; step++) {", self.block(2, 4),
                self.block(2, 4), "}", self.block(1, 2),
                *(f'printf("%ld %ld\\n", check, peek(n, {name}));' for name in self.shown()),
                *(['printf("%ld\\n", survey(&mesh));'] if self.has_mesh else []), *self.parts(3),
                *(["free(grid.u), free(grid.v), free(grid.spare);"] if self.has_grid else []),
                "return 0;", "}"]

    def fortran_main(self) -> Lines:
        own = [name for name, kind in self.storage.items() if kind == "heap"] + ["old"]
        grid = ["grid%n = n", "grid%scale = 1", "allocate(grid%u(n), grid%v(n), grid%spare(4))",
                "grid%spare = 0"] if self.has_grid else []
        return ["program main", "use state", "implicit none", "type(grid_type) :: grid",
                "type(mesh_type) :: mesh",
                f"integer(8), allocatable :: {', '.join(name + '(:)' for name in own)}",
                "integer(8) :: check", "integer :: n, rows, width, step, i, j, k1, k2",
                "n = size0 - command_argument_count()", "check = 0", "step = 0", "table = 1",
                "rows = n / 8", "width = 7 - command_argument_count()",
                "offset = 0", *self.parts(1), *grid,
                *(["call build(mesh, n)"] if self.has_mesh else []),
                *(f"call fill(n, {name}, {index + 2})" for index, name in enumerate(self.arrays())),
                self.block(1, 2), "do step = 0, 5", self.block(2, 4), self.block(2, 4), "end do",
                self.block(1, 2), *(f"print *, check, peek(n, {name})" for name in self.shown()),
                *(["print *, survey(mesh)"] if self.has_mesh else []), *self.parts(3),
                "end program"]

    def shown(self) -> Lines:
        arrays = self.arrays()
        return self.chance.sample(arrays, self.chance.randint(1, len(arrays)))

    def text(self) -> str:
        kernel, queued, wait = DIRECTIVES[self.model, self.is_fortran]
        main = "\n".join(self.fortran_main() if self.is_fortran else self.c_main())
        main = main.replace("KERNEL", kernel).replace("QUEUED", kernel + queued)
        headers = [header for name, header in CXX_HEADERS.items() if name in main]
        prelude = (FORTRAN_PRELUDE if self.is_fortran else C_PRELUDE).format(
            size=self.chance.choice([64, 3000]), kernel=kernel, globals="\n".join(self.parts(0)),
            includes="\n".join(f"#include <{header}>" for header in headers))
        return prelude + main.replace("WAIT", wait) + "\n"


def generate(seed: int) -> tuple[str, str]:
    """Returns a file's name and its text."""
    chance = random.Random(seed)
    program = Program(chance, chance.choice([".c", ".cpp", ".f90"]), chance.choice(["acc", "omp"]),
                      chance.random() < 0.4, chance.random() < 0.3)
    for name in "abcd"[:chance.randint(2, 4)]:
        is_vector = program.suffix == ".cpp" and chance.random() < 0.4
        program.storage[name] = "vector" if is_vector else chance.choice(list(program.kinds))
    return f"program{seed}{program.suffix}", program.text()
