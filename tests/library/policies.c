// A policy decides how a member moves with the whole graph. An update that names it moves it anyway.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  double* input;
  double** scratch;
  double* result;
  double* history;
  double* state;
  int host_counter;
  double seen[3];
} Solver;

FERRY_POLICY(Solver, input, copyin);
FERRY_POLICY(Solver, scratch, create);
FERRY_POLICY(Solver, result, copyout);
FERRY_POLICY(Solver, history, skip);
FERRY_POLICY(Solver, host_counter, copyin);

enum { N = 100 };

static Solver* new_solver(void) {
  Solver* solver = malloc(sizeof *solver);
  *solver =
      (Solver){filled(N, 1), malloc(sizeof(double*)), filled(N, 3), filled(N, 4), filled(N, 5)};
  solver->scratch[0] = filled(N, 2);
  return solver;
}

static void look_on_device(Solver* solver) {
  DEVICE_ONCE(solver) {
    solver->seen[0] = solver->input[N - 1];
    solver->seen[1] = solver->scratch[0][N - 1];
    solver->seen[2] = solver->result[N - 1];
  }
  ferry_update_host(solver, "seen");
}

static void write_on_device(Solver* solver) {
  DEVICE_ONCE(solver) {
    solver->input[N - 1] = 10;
    solver->scratch[0][N - 1] = 20;
    solver->result[N - 1] = 30;
    solver->state[N - 1] = 50;
    solver->host_counter = 60;
  }
}

static void whole_graph(void) {
  Solver* solver = new_solver();
  ferry_copyin(solver);
  EXPECT(IS_PRESENT(solver->scratch[0]) && IS_PRESENT(solver->result) &&
         !IS_PRESENT(solver->history));
  look_on_device(solver);
  EXPECT(solver->seen[0] == 1 && solver->seen[1] != 2 && solver->seen[2] != 3);

  write_on_device(solver);
  ferry_update_device(solver);
  look_on_device(solver);
  EXPECT(solver->seen[0] == 1 && solver->seen[1] == 20 && solver->seen[2] == 30);

  write_on_device(solver);
  double* history = solver->history = filled(2 * N, 4);
  solver->host_counter = 6;
  ferry_copyout(solver);
  EXPECT(solver->input[N - 1] == 1 && solver->scratch[0][N - 1] == 2 &&
         solver->result[N - 1] == 30);
  EXPECT(solver->state[N - 1] == 50 && solver->history == history && solver->host_counter == 6);
}

static void named_members(void) {
  Solver* solver = new_solver();
  ferry_copyin(solver);
  solver->result = filled(N, 33);
  solver->input = filled(N, 11);
  ferry_update_device(solver, "scratch,result,input");
  look_on_device(solver);
  EXPECT(solver->seen[0] == 11 && solver->seen[1] == 2 && solver->seen[2] == 33);

  write_on_device(solver);
  ferry_update_host(solver, "scratch,host_counter");
  EXPECT(solver->scratch[0][N - 1] == 20 && solver->host_counter == 60);
  EXPECT_ERROR(ferry_update_host(solver, "history"), FERRY_ERROR_ARGUMENT, "is skip");
  ferry_copyout(solver);
  EXPECT(solver->input[N - 1] == 11);
}

/* A block moves if any way to it says so. */
static void two_ways(void) {
  Solver* solver = new_solver();
  solver->state = solver->scratch[0];
  ferry_copyin(solver);
  look_on_device(solver);
  write_on_device(solver);
  ferry_copyout(solver);
  EXPECT(solver->seen[1] == 2 && solver->state[N - 1] == 50);
}

/* After a swap, the results are in the block that was the scratch. */
static void swapped(void) {
  Solver* solver = new_solver();
  ferry_copyin(solver);
  DEVICE_ONCE(solver) {
    double* newer = solver->scratch[0];
    newer[0] = solver->state[0] + 1;
    solver->scratch[0] = solver->state;
    solver->state = newer;
  }
  ferry_copyout(solver);
  EXPECT(solver->state[0] == 6);
}

static void created(void) {
  Solver* solver = new_solver();
  for (int i = 0; i < N; i++) solver->input[i] = 0.625;
  ferry_create(solver);
  look_on_device(solver);
  EXPECT(solver->seen[0] != 0.625);
  ferry_update_device(solver);
  look_on_device(solver);
  EXPECT(solver->seen[0] == 0.625);
  write_on_device(solver);
  ferry_copyout(solver);
  EXPECT(solver->state[N - 1] == 50 && !IS_PRESENT(solver->state));
}

int main(void) {
  whole_graph();
  named_members();
  two_ways();
  swapped();
  created();
  return 0;
}
