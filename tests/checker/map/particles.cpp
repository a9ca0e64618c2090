// A vector that starts empty, and that the host fills, thins out and sorts, stays on the device.
// RUN: %{maps acc++}
// RUN: not grep "by each kernel" %t/said
#include <algorithm>
#include <vector>

struct Particle {
  double x, speed;
};

int main() {
  std::vector<Particle> all;
  all.reserve(100);
  const double wall = 7;
  for (int step = 0; step < 6; step++) {
    for (int k = 1; k <= 3; k++) all.push_back({0, 1.0 * k});
    Particle* each = all.data();
    const int count = static_cast<int>(all.size());
#pragma acc parallel loop
    for (int i = 0; i < count; i++) each[i].x += each[i].speed;
    const auto is_out = [&](const Particle& one) { return one.x > wall; };
    all.erase(std::remove_if(all.begin(), all.end(), is_out), all.end());
    std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.x < b.x; });
  }
  return all.size() == 11 && all.back().x == 6 ? 0 : 1;
}
