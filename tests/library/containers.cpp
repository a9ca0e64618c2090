// A class with private, nested standard containers is used on the device as it stands.
// RUN: %{each-device} %s %t
#include "harness.h"

#include <memory>
#include <vector>

class Spectrum {
 public:
  explicit Spectrum(int bands) : gain_(std::make_unique<double[]>(bands)) {
    for (int b = 0; b < bands; b++) {
      bands_.emplace_back(b % 7, 1.0);
      gain_[b] = b;
    }
  }
  void amplify() {
    int bands = bands_.size();
    DEVICE_LOOP(this)
    for (int b = 0; b < bands; b++)
      for (std::size_t i = 0; i < bands_[b].size(); i++) bands_[b][i] *= gain_[b];
  }
  void mute(int b) { gain_[b] = 0; }
  const std::vector<double>& band(int b) const { return bands_[b]; }

 private:
  std::vector<std::vector<double>> bands_;
  std::unique_ptr<double[]> gain_;
};

int main() {
  const int bands = 1000;
  Spectrum spectrum(bands);
  Spectrum* s = &spectrum;

  ferry_copyin(s);
  for (int b = 0; b < bands; b++) s->mute(b);
  s->amplify();
  EXPECT(s->band(6)[0] == 1);
  ferry_copyout(s);

  for (int b = 0; b < bands; b++) {
    EXPECT(s->band(b).size() == std::size_t(b % 7));
    for (double value : s->band(b)) EXPECT(value == b);
  }
}
