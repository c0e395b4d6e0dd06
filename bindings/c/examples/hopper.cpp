// Fills a hopper with grains, and finds those that touch. Two small wrappers give the C library
// ownership and exceptions in C++.

#include <zoctree.h>

#include <array>
#include <cmath>
#include <iostream>
#include <memory>
#include <random>
#include <stdexcept>
#include <vector>

namespace {

void check(ZoctreeStatus status) {
  if (status != ZOCTREE_OK) throw std::runtime_error(zoctree_message());
}

// Calls a function whose last parameter receives a handle.
template <class Handle, class Make, class... Arguments>
auto own(void (*release)(Handle*), Make make, Arguments... arguments) {
  Handle* handle = nullptr;
  check(make(arguments..., &handle));
  return std::unique_ptr<Handle, decltype(release)>(handle, release);
}

struct Array : ZoctreeArray {
  Array() : ZoctreeArray{} {}
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { zoctree_array_free(this); }
};

using Point = std::array<double, 3>;

size_t pairs_by_loop(const std::vector<Point>& points, double cutoff) {
  size_t count = 0;
  for (auto a = points.begin(); a != points.end(); ++a)
    for (auto b = points.begin(); b != a; ++b)
      count += std::hypot((*a)[0] - (*b)[0], (*a)[1] - (*b)[1], (*a)[2] - (*b)[2]) <= cutoff;
  return count;
}

}  // namespace

int main() try {
  const Point outlet{0.5, 0.5, 0.0}, rim{0.5, 0.5, 1.0};
  const auto cone =
      own(zoctree_shape_free, zoctree_shape_cone, size_t{3}, outlet.data(), rim.data(), 0.1, 0.5);
  const ZoctreeGrid grid{7, 3, {0, 0, 0}, 1};
  const auto hopper = own(zoctree_solid_free, zoctree_solid_build, cone.get(), &grid, size_t{0});

  std::mt19937 random;
  std::uniform_real_distribution<double> unit;
  std::vector<Point> tries(20000), grains;
  for (auto& point : tries) point = {unit(random), unit(random), unit(random)};
  Array inside;
  check(zoctree_solid_contains_batch(hopper.get(), zoctree_f64(tries[0].data(), tries.size(), 3),
                                     &inside));
  for (size_t i = 0; i < tries.size(); i++)
    if (inside.data.boolean[i]) grains.push_back(tries[i]);

  const double diameter = 0.03;
  const auto tree = own(zoctree_point_tree_free, zoctree_point_tree_new,
                        zoctree_f64(grains[0].data(), grains.size(), 3));
  Array pairs;
  check(zoctree_point_tree_pairs_within(tree.get(), zoctree_radius(diameter), &pairs));

  const double share = double(grains.size()) / double(tries.size());
  const double volume = std::acos(-1.0) * (0.1 * 0.1 + 0.1 * 0.5 + 0.5 * 0.5) / 3;
  std::cout << grains.size() << " grains, " << pairs.rows << " contacts\n"
            << "volume " << share << " by sampling, " << volume << " by formula\n";
  return std::abs(share - volume) < 0.02 && pairs.rows == pairs_by_loop(grains, diameter) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
