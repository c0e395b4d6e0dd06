// Everything that needs OpenVDB's headers, which are slow to compile.

#include <nanovdb/util/OpenToNanoVDB.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/Prune.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <istream>
#include <ostream>
#include <string>

using openvdb::Coord;
using Mask = openvdb::MaskGrid::Ptr;

namespace {

void initialize() {
  static tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  openvdb::initialize();
}

// A ball in index space, clipped to [0, side)^3.
struct Ball {
  openvdb::Vec3d center;
  double radius_squared;
  int side;

  // Squared distance along one axis to the voxels first..=last.
  double near(int axis, int first, int last) const {
    if (first >= side) return INFINITY;
    const double gap = std::max({first - center[axis], center[axis] - (last + 1), 0.0});
    return gap * gap;
  }

  // The same to the farthest of them. Testing that voxel rather than the far corner makes a tile
  // of every node that would be full, so the tree needs no pruning.
  double far(int axis, int first, int last) const {
    return std::max(near(axis, first, first), near(axis, last, last));
  }

  void fill(openvdb::MaskTree::LeafNodeType& leaf) const {
    double gap[3][8];
    for (int axis = 0; axis < 3; ++axis)
      for (int i = 0; i < 8; ++i)
        gap[axis][i] = near(axis, leaf.origin()[axis] + i, leaf.origin()[axis] + i);
    for (int x = 0; x < 8; ++x) {
      uint64_t word = 0;
      for (int y = 0; y < 8; ++y)
        for (int z = 0; z < 8; ++z)
          word |= uint64_t(gap[0][x] + gap[1][y] + gap[2][z] < radius_squared) << (8 * y + z);
      leaf.getValueMask().getWord<uint64_t>(x) = word;
    }
  }

  template <class Node>
  void fill(Node& node) const {
    using Child = typename Node::ChildNodeType;
    constexpr int count = 1 << Node::LOG2DIM, step = Child::DIM;
    double nearest[3][count], farthest[3][count];
    for (int axis = 0; axis < 3; ++axis)
      for (int i = 0; i < count; ++i) {
        const int first = node.origin()[axis] + i * step;
        nearest[axis][i] = near(axis, first, first + step - 1);
        farthest[axis][i] = far(axis, first, first + step - 1);
      }
    for (int x = 0; x < count; ++x)
      for (int y = 0; y < count; ++y) {
        if (nearest[0][x] + nearest[1][y] >= radius_squared) continue;
        for (int z = 0; z < count; ++z) {
          if (nearest[0][x] + nearest[1][y] + nearest[2][z] >= radius_squared) continue;
          if (farthest[0][x] + farthest[1][y] + farthest[2][z] < radius_squared) {
            node.addTile((x * count + y) * count + z, true, true);
          } else {
            auto* child = new Child(node.origin().offsetBy(x * step, y * step, z * step), false);
            fill(*child);
            node.addChild(child);
          }
        }
      }
  }
};

// The string streams copy their contents on the way in and out; these two do not.
struct Writer : std::streambuf {
  std::string bytes;
  std::streamsize xsputn(const char* data, std::streamsize count) override {
    bytes.append(data, count);
    return count;
  }
  int overflow(int byte) override {
    bytes.push_back(char(byte));
    return byte;
  }
};

struct Reader : std::streambuf {
  explicit Reader(const std::string& bytes) {
    char* data = const_cast<char*>(bytes.data());
    setg(data, data, data + bytes.size());
  }
};

}  // namespace

extern "C" {

const char* peer_vdb_version() { return OPENVDB_LIBRARY_VERSION_STRING; }

Mask* peer_vdb_sphere(const double* center, double radius, uint32_t depth) noexcept {
  using Upper = openvdb::MaskTree::RootNodeType::ChildNodeType;
  initialize();
  const int side = 1 << depth, step = Upper::DIM;
  const Ball ball{openvdb::Vec3d(center) * double(side), openvdb::math::Pow2(radius * side), side};
  Mask mask = openvdb::MaskGrid::create();
  mask->setTransform(openvdb::math::Transform::createLinearTransform(1.0 / side));
  for (int x = 0; x < side; x += step)
    for (int y = 0; y < side; y += step)
      for (int z = 0; z < side; z += step) {
        auto* node = new Upper(Coord(x, y, z), false);
        ball.fill(*node);
        mask->tree().root().addChild(node);
      }
  return new Mask(mask);
}

// `op` is a `VdbOp`.
Mask* peer_vdb_boolean(const Mask* a, const Mask* b, uint32_t op) noexcept {
  Mask result = (*a)->deepCopy();
  auto& tree = result->tree();
  // Keeping active tiles whole spares the pruning from merging them again.
  if (op == 0) tree.topologyUnion((*b)->tree(), /*preserveTiles=*/true);
  if (op == 1) tree.topologyIntersection((*b)->tree());
  if (op == 2) tree.topologyDifference((*b)->tree());
  openvdb::tools::prune(tree, false, /*threaded=*/false);
  return new Mask(result);
}

uint64_t peer_vdb_active_voxels(const Mask* mask) noexcept { return (*mask)->activeVoxelCount(); }
uint64_t peer_vdb_bytes(const Mask* mask) noexcept { return (*mask)->memUsage(); }
void peer_vdb_free(Mask* mask) noexcept { delete mask; }

std::string* peer_vdb_save(const Mask* mask) noexcept {
  Writer writer;
  writer.bytes.reserve((*mask)->memUsage());
  std::ostream out(&writer);
  openvdb::io::Stream stream(out);
  stream.setCompression(openvdb::io::COMPRESS_NONE);
  stream.setGridStatsMetadataEnabled(false);
  stream.write(openvdb::GridCPtrVec{*mask});
  return new std::string(std::move(writer.bytes));
}

Mask* peer_vdb_load(const std::string* bytes) noexcept {
  Reader reader(*bytes);
  std::istream in(&reader);
  openvdb::io::Stream stream(in, /*delayLoad=*/false);
  return new Mask(openvdb::gridPtrCast<openvdb::MaskGrid>(stream.getGrids()->front()));
}

uint64_t peer_vdb_stream_bytes(const std::string* bytes) noexcept { return bytes->size(); }
void peer_vdb_stream_free(std::string* bytes) noexcept { delete bytes; }

nanovdb::GridHandle<>* peer_nano_new(const Mask* mask) noexcept {
  return new nanovdb::GridHandle<>(nanovdb::openToNanoVDB(**mask));
}
}
