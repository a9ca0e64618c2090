// A pointer to a base class with virtual functions brings what the derived class points at.
// RUN: %{each-device} %s %t
#include <memory>
#include <vector>

#include "harness.h"

namespace shapes {

struct Tagged {
  virtual ~Tagged() = default;
  long tag = 0;
};

struct Shape {
  virtual ~Shape() = default;
  double area = 1;
};

template <typename Index, unsigned long Corners>
struct Polygon : Tagged, Shape {
  std::vector<Index> corners = std::vector<Index>(Corners, 7);
};

}  // namespace shapes

using Triangle = shapes::Polygon<unsigned long, 3>;

struct Scene {
  std::vector<std::unique_ptr<shapes::Shape>> shapes;
};

int main() {
  struct Circle : shapes::Shape {
    std::unique_ptr<double> radius = std::make_unique<double>(2);
  };
  const auto owner = std::make_unique<Scene>();
  Scene* scene = owner.get();
  scene->shapes.push_back(std::make_unique<Triangle>());
  scene->shapes.push_back(std::make_unique<Circle>());
  auto& triangle = static_cast<Triangle&>(*scene->shapes[0]);
  auto& circle = static_cast<Circle&>(*scene->shapes[1]);

  ferry_copyin(scene);
  DEVICE_ONCE(scene) {
    static_cast<Triangle&>(*scene->shapes[0]).corners[2] = 8;
    *static_cast<Circle&>(*scene->shapes[1]).radius = 3;
    scene->shapes[0]->area = 5;
  }
  ferry_update_host(scene, "shapes.area");
  EXPECT(triangle.area == 5 && triangle.corners[2] == 7 && *circle.radius == 2);
  ferry_copyout(scene);
  EXPECT(triangle.corners[2] == 8 && *circle.radius == 3);
}
