// OpenVDB's mesh conversion. The types match the library's explicit instantiations.

#include <openvdb/openvdb.h>
#include <openvdb/tools/LevelSetUtil.h>
#include <openvdb/tools/MeshToVolume.h>
#include <tbb/global_control.h>

#include <vector>

using namespace openvdb;

extern "C" uint64_t peer_vdb_mesh_interior(const Vec3s* vertices, size_t vertex_count,
                                           const Vec3I* triangles, size_t triangle_count,
                                           double voxel_size) noexcept {
  static tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  initialize();

  // In index space, where a voxel's center is at whole numbers.
  std::vector<Vec3s> points(vertex_count);
  for (size_t i = 0; i < vertex_count; ++i) points[i] = Vec3d(vertices[i]) / voxel_size - 0.5;
  const tools::QuadAndTriangleDataAdapter<Vec3s, Vec3I> mesh(points.data(), vertex_count, triangles,
                                                             triangle_count);

  // The mask reads only signs, so the band is neither widened nor tidied. Without renormalization
  // the mask loses a few voxels at the surface, but this gives OpenVDB the least work.
  const float band = 1;
  const int flags = tools::DISABLE_RENORMALIZATION | tools::DISABLE_NARROW_BAND_TRIMMING;
  util::NullInterrupter never;
  const auto grid =
      tools::meshToVolume<FloatGrid>(never, mesh, math::Transform(), band, band, flags);
  return tools::sdfInteriorMask(*grid)->activeVoxelCount();
}
