// An update of named members moves those and nothing else.
// RUN: %{each-device} %s %t
#include "harness.h"

typedef struct {
  float mass;
  char flag;
  double* state;
} Particle;

typedef struct {
  double time;
  int step;
  double* now;
  double* before;
  Particle* particle;
} Cloud;

enum { PARTICLES = 200000 };

static Cloud* build(void) {
  Cloud* cloud = malloc(sizeof *cloud);
  *cloud = (Cloud){0, 0, filled(8, 1), filled(8, 2), malloc(PARTICLES * sizeof(Particle))};
  for (int i = 0; i < PARTICLES; i++) cloud->particle[i] = (Particle){1, 'a', filled(2, 1)};
  return cloud;
}

static double total(Cloud* cloud) {
  double sum = 0;
  DEVICE_SUM(cloud, sum)
  for (int i = 0; i < PARTICLES; i++) {
    Particle* particle = &cloud->particle[i];
    sum += particle->mass * particle->state[1] + (particle->flag - 'a') + cloud->time + cloud->step;
  }
  return sum / PARTICLES;
}

int main(void) {
  Cloud* cloud = build();
  double* first = cloud->now;
  double* second = cloud->before;
  ferry_copyin(cloud);

  cloud->time = 100;
  cloud->step = 1000;
  for (int i = 0; i < PARTICLES; i++) {
    Particle* particle = &cloud->particle[i];
    particle->mass = 3;
    particle->flag = 'b';
    particle->state[1] = 5;
  }
  ferry_update_device(cloud, "particle.mass, time");
  EXPECT(total(cloud) == 103);
  ferry_update_device(cloud, "particle->state");
  EXPECT(total(cloud) == 115);

  // A kernel swaps two links. The member comes back with what it now points at.
  DEVICE_ONCE(cloud) {
    double* spare = cloud->now;
    cloud->now = cloud->before;
    cloud->before = spare;
    cloud->now[7] = cloud->before[7] = 9;
    cloud->particle[PARTICLES - 1].mass = 8;
  }
  ferry_update_host(cloud, "now,particle.mass");
  EXPECT(cloud->now == second && second[7] == 9 && first[7] == 1 && cloud->step == 1000);
  EXPECT(cloud->particle[PARTICLES - 1].mass == 8 && cloud->particle[PARTICLES - 1].flag == 'b');

  // A member may be a new block, and a part of the graph may serve as a root.
  cloud->before = filled(50, 4);
  ferry_update_device(cloud, "before");
  DEVICE_ONCE(cloud) cloud->before[49]++;
  ferry_update_host(cloud->before);
  EXPECT(cloud->before[49] == 5);

  ferry_delete(cloud);
  EXPECT(!IS_PRESENT(first) && !IS_PRESENT(cloud->before));
  return 0;
}
