// A copy of a struct may take along a member that has no value, and so may a kernel's argument.
// RUN: %{both acc}
struct Particle {
  double place[3];
  double force[3];
};

int main(void) {
  struct Particle first[2];
  struct Particle second[2];
  struct Particle start = {0};
  double place = 0;
#pragma acc data create(first, second) copy(place)
  {
    for (int i = 0; i < 2; i++) {
      start.place[0] = i + 1;
#ifndef WRONG
#pragma acc serial firstprivate(start) async
      first[i].place[0] = start.place[0];
#endif
    }
#pragma acc serial present(place) wait
    {
      // CHECK: :[[@LINE+1]]:{{.*}} error: the device reads 'first[1].place[0]', which has no value there [uninitialized-on-device]
      second[0] = first[1];
      place = second[0].place[0];
    }
  }
  return place == 2 ? 0 : 3;
}
