// nanoflann behind the interface in src/table.rs.

#include <cmath>
#include <cstdint>
#include <nanoflann.hpp>

template <class T>
struct Batch {
  const void* tree;
  const T (*queries)[3];
  size_t count;
};

template <class T>
struct Table {
  void* (*build)(const T (*)[3], size_t);
  void (*free)(void*);
  void (*nearest)(Batch<T>, uint32_t*, T*);
  void (*k_nearest)(Batch<T>, size_t, uint32_t*, T*);
  size_t (*within)(Batch<T>, T, uint32_t*, size_t, size_t*);
};

namespace {

template <class T>
struct Cloud {
  const T (*points)[3];
  size_t count;

  size_t kdtree_get_point_count() const { return count; }
  T kdtree_get_pt(size_t index, size_t axis) const { return points[index][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const {
    return false;
  }
};

// Stores indices straight into the output, where the stock result set would also keep distances.
template <class T>
struct Rows {
  using DistanceType = T;
  T limit;
  uint32_t* indices;
  size_t capacity, end;

  T worstDist() const { return limit; }
  bool full() const { return true; }
  void sort() {}
  bool addPoint(T, uint32_t index) {
    if (end < capacity) indices[end] = index;
    ++end;
    return true;
  }
};

template <class T>
struct Tree {
  using Metric = nanoflann::L2_Simple_Adaptor<T, Cloud<T>>;
  Cloud<T> cloud;
  nanoflann::KDTreeSingleIndexAdaptor<Metric, Cloud<T>, 3, uint32_t> index;

  Tree(Cloud<T> points, size_t leaf_size) : cloud(points), index(3, cloud, {leaf_size}) {}

  template <size_t leaf_size>
  static void* build(const T (*points)[3], size_t count) {
    return new Tree({points, count}, leaf_size);
  }

  static void free(void* tree) { delete static_cast<Tree*>(tree); }

  static void nearest(Batch<T> batch, uint32_t* indices, T* distances) {
    k_nearest(batch, 1, indices, distances);
  }

  static void k_nearest(Batch<T> batch, size_t k, uint32_t* indices, T* distances) {
    const auto& index = static_cast<const Tree*>(batch.tree)->index;
    for (size_t row = 0; row < batch.count; ++row)
      index.knnSearch(batch.queries[row], k, indices + row * k, distances + row * k);
  }

  static size_t within(Batch<T> batch, T radius, uint32_t* indices, size_t capacity,
                       size_t* offsets) {
    const auto& index = static_cast<const Tree*>(batch.tree)->index;
    // nanoflann's limit is exclusive.
    Rows<T> rows{std::nextafter(radius, T(INFINITY)), indices, capacity, offsets[0]};
    for (size_t row = 0; row < batch.count; ++row) {
      index.findNeighbors(rows, batch.queries[row], {/*eps=*/0, /*sorted=*/false});
      if (rows.end > capacity) return row;
      offsets[row + 1] = rows.end;
    }
    return batch.count;
  }

  template <size_t leaf_size>
  static constexpr Table<T> table{build<leaf_size>, free, nearest, k_nearest, within};
};

}  // namespace

extern "C" {
extern const uint32_t PEER_NANOFLANN_VERSION = NANOFLANN_VERSION;
extern const Table<float> PEER_NANOFLANN_F32[] = {Tree<float>::table<32>, Tree<float>::table<64>};
extern const Table<double> PEER_NANOFLANN_F64[] = {Tree<double>::table<32>,
                                                   Tree<double>::table<64>};
}
