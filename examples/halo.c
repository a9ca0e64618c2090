/* Heat spreads around a ring that is shared out between MPI ranks. Each rank keeps its own graph on
 * its device, and only the edges move in each step, as updates of single members. */
#include <ferry.h>
#include <math.h>
#include <mpi.h>
#include <openacc.h>
#include <stdlib.h>

enum { CELLS = 1000, STEPS = 200, WEST = 0, EAST = 1 };

typedef struct {
  int rank;
  double* outgoing;
  double* incoming;
} Neighbour;

typedef struct {
  MPI_Comm ranks;
  Neighbour side[2];
  double* heat; /* of cells 0 to CELLS - 1, with a ghost cell at each end */
  double* next;
} Domain;

FERRY_SHAPE(Domain, heat, -1 : CELLS + 2);
FERRY_POLICY(Domain, next, create);

static double wave(int cell, int all_cells) {
  return sin(2 * M_PI * cell / all_cells + 1);
}

static Domain new_domain(int rank, int ranks) {
  Domain domain = {.ranks = MPI_COMM_WORLD};
  for (int s = WEST; s <= EAST; s++) {
    int other = (rank + ranks + (s == WEST ? -1 : 1)) % ranks;
    domain.side[s] = (Neighbour){other, calloc(1, sizeof(double)), calloc(1, sizeof(double))};
  }
  domain.heat = (double*)calloc(CELLS + 2, sizeof(double)) + 1;
  domain.next = malloc(CELLS * sizeof(double));
  for (int i = 0; i < CELLS; i++) domain.heat[i] = wave(rank * CELLS + i, ranks * CELLS);
  return domain;
}

static void exchange_edges(Domain* domain) {
#pragma acc serial present(domain[0 : 1])
  {
    *domain->side[WEST].outgoing = domain->heat[0];
    *domain->side[EAST].outgoing = domain->heat[CELLS - 1];
  }
  ferry_update_host(domain, "side.outgoing");
  for (int s = WEST; s <= EAST; s++) {
    const Neighbour* to = &domain->side[s];
    const Neighbour* from = &domain->side[1 - s];
    MPI_Sendrecv(to->outgoing, 1, MPI_DOUBLE, to->rank, s, from->incoming, 1, MPI_DOUBLE,
                 from->rank, s, domain->ranks, MPI_STATUS_IGNORE);
  }
  ferry_update_device(domain, "side.incoming");
#pragma acc serial present(domain[0 : 1])
  {
    domain->heat[-1] = *domain->side[WEST].incoming;
    domain->heat[CELLS] = *domain->side[EAST].incoming;
  }
}

static void spread(Domain* domain) {
#pragma acc parallel loop present(domain[0 : 1])
  for (int i = 0; i < CELLS; i++) {
    domain->next[i] = (domain->heat[i - 1] + 2 * domain->heat[i] + domain->heat[i + 1]) / 4;
  }
#pragma acc parallel loop present(domain[0 : 1])
  for (int i = 0; i < CELLS; i++) domain->heat[i] = domain->next[i];
}

/* A wave keeps its form, and fades by a known factor in each step. */
static double largest_error(const Domain* domain, int rank, int ranks) {
  double fading = pow((1 + cos(2 * M_PI / (ranks * CELLS))) / 2, STEPS);
  double error = 0;
  for (int i = 0; i < CELLS; i++) {
    error = fmax(error, fabs(domain->heat[i] - fading * wave(rank * CELLS + i, ranks * CELLS)));
  }
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, domain->ranks);
  return error;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  acc_device_t type = acc_get_device_type();
  acc_set_device_num(rank % acc_get_num_devices(type), type);

  Domain domain = new_domain(rank, ranks);
  ferry_copyin(&domain);
  for (int step = 0; step < STEPS; step++) {
    exchange_edges(&domain);
    spread(&domain);
  }
  ferry_copyout(&domain);

  int is_right = largest_error(&domain, rank, ranks) < 1e-12;
  if (rank == 0) printf("%d ranks: the result is %s\n", ranks, is_right ? "right" : "wrong");
  MPI_Finalize();
  return is_right ? 0 : 1;
}
