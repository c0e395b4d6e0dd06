// Queries on a NanoVDB mask over the unit cube.

#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/GridHandle.h>
#include <nanovdb/util/HDDA.h>
#include <nanovdb/util/Ray.h>

#include <cmath>
#include <string>

using nanovdb::Coord;
using nanovdb::Vec3f;
using Handle = nanovdb::GridHandle<>;
using Grid = nanovdb::NanoGrid<nanovdb::ValueMask>;
using Upper = nanovdb::NanoUpper<nanovdb::ValueMask>;
using Ray = nanovdb::Ray<float>;

namespace {

const Grid& grid_of(const Handle* handle) { return *handle->grid<nanovdb::ValueMask>(); }
float side_of(const Grid& grid) { return float(1.0 / grid.voxelSize()[0]); }

template <class Lookup>
void classify(const Lookup& lookup, float side, const Vec3f* points, size_t count, uint8_t* out) {
  for (size_t i = 0; i < count; ++i) out[i] = lookup.isActive(Coord::Floor(points[i] * side));
}

// Up to depth 12 one node holds the whole cube, so lookups can skip the root's table.
struct FromUpperNode {
  const Upper& node;
  bool isActive(const Coord& voxel) const {
    return uint32_t(voxel[0] | voxel[1] | voxel[2]) < Upper::DIM && node.isActive(voxel);
  }
};

// One HDDA a level, each stepping in whole cells, so that no voxel is skipped.
template <class Node>
float march(const Node& node, const Ray& ray, float start, float end) {
  const int step = Node::ChildNodeType::dim();
  const Coord origin = node.origin();
  nanovdb::HDDA<Ray> dda;
  dda.init(ray, start, end, step);
  do {
    const Coord cell = dda.voxel();
    // Rounding can put the first or last cell just outside the node.
    if ((cell & ~Node::MASK) != origin) continue;
    const uint32_t n = Node::CoordToOffset(cell);
    if constexpr (Node::LEVEL > 0) {
      if (node.childMask().isOn(n)) {
        const float t = march(*node.data()->getChild(n), ray, dda.time(), dda.next());
        if (t < INFINITY) return t;
        continue;
      }
    }
    if (node.valueMask().isOn(n)) return dda.time();
  } while (dda.step());
  return INFINITY;
}

float march_root(const Grid::RootType& root, Ray ray) {
  if (!ray.clip(root.bbox())) return INFINITY;
  nanovdb::HDDA<Ray> dda(ray, Upper::DIM);
  do {
    // The fill puts no tiles in the root.
    if (const auto* tile = root.probeTile(dda.voxel())) {
      const float t = march(*root.data()->getChild(tile), ray, dda.time(), dda.next());
      if (t < INFINITY) return t;
    }
  } while (dda.step());
  return INFINITY;
}

// Calls `trace` with rays of unit speed in index space, and scales its answers back.
template <class Trace>
void trace_all(float side, const Vec3f* rays, size_t count, float* out, Trace trace) {
  for (size_t i = 0; i < count; ++i) {
    const Vec3f direction = rays[2 * i + 1];
    const float scale = 1 / direction.length();
    out[i] = trace(Ray(rays[2 * i] * side, direction * scale, 0.0f)) * (scale / side);
  }
}

}  // namespace

extern "C" {

const char* peer_nano_version() {
  static const std::string version = nanovdb::Version().c_str();
  return version.c_str();
}

uint64_t peer_nano_bytes(const Handle* handle) { return handle->size(); }
void peer_nano_free(Handle* handle) { delete handle; }

void peer_nano_classify(const Handle* handle, const Vec3f* points, size_t count, uint8_t* out) {
  const Grid& grid = grid_of(handle);
  const auto& tree = grid.tree();
  const float side = side_of(grid);
  if (side <= Upper::DIM && tree.nodeCount<Upper>() == 1) {
    classify(FromUpperNode{*tree.getFirstNode<Upper>()}, side, points, count, out);
  } else {
    classify(tree, side, points, count, out);
  }
}

void peer_nano_classify_cached(const Handle* handle, const Vec3f* points, size_t count,
                               uint8_t* out) {
  const Grid& grid = grid_of(handle);
  classify(grid.getAccessor(), side_of(grid), points, count, out);
}

void peer_nano_first_hits(const Handle* handle, const Vec3f* rays, size_t count, float* out) {
  const Grid& grid = grid_of(handle);
  trace_all(side_of(grid), rays, count, out,
            [&](Ray ray) { return march_root(grid.tree().root(), ray); });
}

void peer_nano_first_active(const Handle* handle, const Vec3f* rays, size_t count, float* out) {
  const Grid& grid = grid_of(handle);
  auto accessor = grid.getAccessor();
  trace_all(side_of(grid), rays, count, out, [&](Ray ray) {
    Coord voxel;
    float t;
    return nanovdb::firstActive(ray, accessor, voxel, t) ? t : INFINITY;
  });
}
}
