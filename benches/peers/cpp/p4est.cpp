// A forest of one octree on one rank.

#define OMPI_SKIP_MPICXX
#include <p8est_extended.h>
#include <p8est_iterate.h>

#include <algorithm>
#include <cstdint>

namespace {

// The same two rules as in src/p4est.rs.
struct Rule {
  int32_t depth;
  bool fractal;
};

int divides(p8est_t* forest, p4est_topidx_t, p8est_quadrant_t* cell) {
  const Rule rule = *static_cast<Rule*>(forest->user_pointer);
  if (cell->level >= rule.depth) return 0;
  const int64_t size = P8EST_QUADRANT_LEN(cell->level), root = P8EST_ROOT_LEN;
  if (rule.fractal) return cell->level < 2 || !((cell->x ^ cell->y ^ cell->z) & size);
  int64_t nearest = 0, farthest = 0;
  for (int64_t low : {cell->x - root / 2, cell->y - root / 2, cell->z - root / 2}) {
    const int64_t near = std::max({low, -low - size, int64_t{0}}), far = std::max(-low, low + size);
    nearest += near * near;
    farthest += far * far;
  }
  return 25 * nearest < 4 * root * root && 4 * root * root < 25 * farthest;
}

// Counts each pair of leaves, and sums their indices so that they are really looked at.
void tally(p8est_iter_face_info_t* info, void* totals) {
  uint64_t faces = 1, sum = 0;
  for (size_t at = 0; at < info->sides.elem_count; at++) {
    if (p8est_iter_fside_array_index(&info->sides, at)->is_hanging) faces = 4;
  }
  for (size_t at = 0; at < info->sides.elem_count; at++) {
    const auto* side = p8est_iter_fside_array_index(&info->sides, at);
    if (!side->is_hanging) {
      sum += faces * side->is.full.quadid;
    } else {
      for (uint64_t leaf : side->is.hanging.quadid) sum += leaf;
    }
  }
  static_cast<uint64_t*>(totals)[0] += faces;
  static_cast<uint64_t*>(totals)[1] += sum;
}

}  // namespace

extern "C" {

const char* peer_p4est_version() { return P4EST_VERSION; }

p8est_t* peer_p4est_new(Rule rule, int32_t axes, bool periodic) {
  static const bool started = [] {
    sc_MPI_Init(nullptr, nullptr);
    sc_init(sc_MPI_COMM_SELF, 0, 0, nullptr, SC_LP_SILENT);
    p4est_init(nullptr, SC_LP_SILENT);
    return true;
  }();
  auto* cube = periodic ? p8est_connectivity_new_periodic() : p8est_connectivity_new_unitcube();
  p8est_t* forest = p8est_new_ext(sc_MPI_COMM_SELF, cube, 0, 0, started, 0, nullptr, &rule);
  p8est_refine(forest, 1, divides, nullptr);
  const p8est_connect_type_t kinds[] = {P8EST_CONNECT_FACE, P8EST_CONNECT_EDGE, P8EST_CONNECT_CORNER};
  p8est_balance(forest, kinds[axes - 1], nullptr);
  return forest;
}

size_t peer_p4est_leaves(const p8est_t* forest) { return forest->local_num_quadrants; }

void peer_p4est_faces(p8est_t* forest, uint64_t* totals) {
  p8est_iterate(forest, nullptr, totals, nullptr, tally, nullptr, nullptr);
}

void peer_p4est_free(p8est_t* forest) {
  p8est_connectivity_t* cube = forest->connectivity;
  p8est_destroy(forest);
  p8est_connectivity_destroy(cube);
}
}
