// The tests that keep a line from running when it has no elements to move, as in
//
//     #pragma acc update self(u[1:n - 2]) if(n > 2)
//
// No runtime takes a negative length, and GCC's OpenACC takes no length of zero either.
#pragma once

#include <string>
#include <vector>

namespace ferry::placement {

class Guard {
 public:
  // A line runs for all its function's calls. So a test is noted even where it surely holds, to
  // tell whether another call means the same line.
  void add(const std::string& test, bool may_fail);
  void add(const Guard& other);
  void doubt_all();  // the line runs in a call of which nothing was worked out

  bool may_fail() const;
  std::string all_tests() const;
  std::string text(bool is_fortran) const;  // empty if the line can always run

 private:
  struct Test {
    std::string text;
    bool may_fail = false;
  };

  std::vector<Test> tests_;
};

// That a loop has rounds: `last > first` for the count `last - first`, which may be unsigned.
std::string test_of_rounds(std::string count);

// That a Fortran array has elements.
inline std::string test_of_shape(const std::string& array) {
  return "all(shape(" + array + ") > 0)";
}

}  // namespace ferry::placement
