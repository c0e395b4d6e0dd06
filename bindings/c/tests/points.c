// Point and box trees against plain loops.
#include "check.h"

enum { COUNT = 5000, K = 4 };

static double distance(const double* a, const double* b) {
  double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
  return sqrt(x * x + y * y + z * z);
}

static size_t count_within(const double* points, const double* query, double radius) {
  size_t count = 0;
  for (size_t j = 0; j < COUNT; j++) count += distance(points + 3 * j, query) <= radius;
  return count;
}

static void count_neighbor(ZoctreeNeighbor neighbor, void* count) {
  *(size_t*)count += neighbor.index < COUNT;
}

static void single_and_batched_queries_equal_a_loop(void) {
  double *points = random_values(3 * COUNT), *queries = random_values(3 * COUNT);
  ZoctreeTable table = zoctree_f64(queries, COUNT, 3);
  ZoctreePointTree* tree;
  ZoctreeArray distances, indices, counts;
  ZoctreeNeighborList list;
  OK(zoctree_point_tree_new(zoctree_f64(points, COUNT, 3), &tree));
  OK(zoctree_point_tree_k_nearest_batch(tree, table, K, INFINITY, &distances, &indices));
  OK(zoctree_point_tree_within_batch(tree, table, zoctree_radius(0.1), ZOCTREE_DISTANCES, &list));
  OK(zoctree_point_tree_count_within_batch(tree, table, zoctree_radius(0.1), &counts));
  CHECK(indices.rows == COUNT && indices.columns == K && list.vectors.rows == 0);

  for (size_t i = 0; i < COUNT; i += 97) {
    const double* query = queries + 3 * i;
    ZoctreeNeighbor nearest, few[K];
    size_t found, visited = 0, near = count_within(points, query, 0.1);
    OK(zoctree_point_tree_nearest(tree, query, &nearest));
    OK(zoctree_point_tree_k_nearest(tree, query, K, INFINITY, few, &found));
    CHECK(found == K && nearest.index == few[0].index && nearest.distance == few[0].distance);
    for (size_t k = 0; k < K; k++) {
      CHECK(few[k].index == indices.data.u32[K * i + k]);
      CHECK(distances.data.f64[K * i + k] == distance(points + 3 * few[k].index, query));
      CHECK(count_within(points, query, few[k].distance) == k + 1);
    }
    OK(zoctree_point_tree_for_each_within(tree, query, 0.1, count_neighbor, &visited));
    const int64_t* row = list.offsets.data.i64 + i;
    CHECK(visited == near && counts.data.i64[i] == (int64_t)near);
    CHECK(row[1] - row[0] == (int64_t)near);
    for (int64_t at = row[0]; at < row[1]; at++)
      CHECK(list.distances.data.f64[at] == distance(points + 3 * list.indices.data.u32[at], query));
  }
  zoctree_point_tree_free(tree);
  zoctree_array_free(&distances);
  zoctree_array_free(&indices);
  zoctree_array_free(&counts);
  zoctree_neighbor_list_free(&list);
  free(points);
  free(queries);
}

static void floats_stay_floats(void) {
  const float points[] = {0, 0, 3, 4, 9, 12};
  ZoctreePointTree* tree;
  ZoctreeShape* disk;
  ZoctreeArray a, b;
  uint64_t count;
  OK(zoctree_point_tree_new(zoctree_f32(points, 3, 2), &tree));
  OK(zoctree_point_tree_k_nearest_others(tree, 1, 6, &a, &b));
  HOLDS(a, f32, 5, 5, INFINITY);
  HOLDS(b, u32, 1, 0, ZOCTREE_NONE);
  OK(zoctree_point_tree_pairs_within(tree, zoctree_radius(5), &a));
  HOLDS(a, u32, 0, 1);

  ZoctreeCutoff cutoff = {
      .rule = ZOCTREE_SUM, .rows = TABLE(1, 1, 4, 6), .points = TABLE(1, 1, 4, 6)};
  OK(zoctree_point_tree_count_pairs(tree, cutoff, &count));
  CHECK(count == 2);
  cutoff.rule = ZOCTREE_MAX;
  OK(zoctree_point_tree_count_pairs(tree, cutoff, &count));
  CHECK(count == 0);

  OK(zoctree_point_tree_in_box_batch(tree, TABLE(4, 1, 1, 3, 4, 5, 5, 6, 6), &a, &b));
  HOLDS(a, i64, 0, 1, 1);
  HOLDS(b, u32, 1);
  OK(zoctree_point_tree_count_in_box_batch(tree, TABLE(4, 0, 0, 3, 4), &a));
  HOLDS(a, i64, 2);
  OK(zoctree_shape_sphere(2, VECTOR(9, 11), 1, &disk));
  OK(zoctree_point_tree_in_shape(tree, disk, &a));
  HOLDS(a, u32, 2);

  ZoctreeNeighbor nearest;
  OK(zoctree_point_tree_update(tree, zoctree_f32(NULL, 0, 2), NULL));
  OK(zoctree_point_tree_nearest(tree, VECTOR(0, 0), &nearest));
  OK(zoctree_point_tree_order(tree, &a));
  CHECK(nearest.index == ZOCTREE_NONE && isinf(nearest.distance) && a.rows == 0);
  zoctree_array_free(&a);
  zoctree_shape_free(disk);
  zoctree_point_tree_free(tree);
}

static void a_periodic_list_has_vectors_and_shifts(void) {
  ZoctreePointTree* tree;
  ZoctreeNeighborList list;
  OK(zoctree_point_tree_periodic(TABLE(2, 0.5, 5, 29.5, 5), TABLE(2, 10, INFINITY), &tree));
  OK(zoctree_point_tree_neighbor_list(tree, zoctree_radius(1.5), ZOCTREE_VECTORS | ZOCTREE_SHIFTS,
                                      &list));
  HOLDS(list.offsets, i64, 0, 1, 2);
  HOLDS(list.vectors, f64, -1, 0, 1, 0);
  HOLDS(list.shifts, i32, -3, 0, 3, 0);
  zoctree_neighbor_list_free(&list);
  OK(zoctree_point_tree_neighbor_list(tree, zoctree_radius(1.5), ZOCTREE_HALF, &list));
  CHECK(list.indices.rows == 1);
  zoctree_neighbor_list_free(&list);
  zoctree_point_tree_free(tree);
}

static void bodies_pair_meet_and_stop_rays(void) {
  ZoctreeBoxTree *disks, *boxes;
  ZoctreeArray a, b;
  uint64_t count;
  OK(zoctree_box_tree_from_spheres(TABLE(3, 0, 0, 1, 1.5, 0, 1, 4, 0, 1), &disks));
  OK(zoctree_box_tree_from_boxes(TABLE(4, 4.5, -1, 9, 1), &boxes));
  OK(zoctree_box_tree_overlapping_pairs(disks, NULL, 0, NULL, &a));
  HOLDS(a, u32, 0, 1);
  OK(zoctree_box_tree_overlapping_pairs(disks, boxes, 0, NULL, &a));
  HOLDS(a, u32, 2, 0);
  ZoctreeTable cell = TABLE(2, 6.25, INFINITY);
  OK(zoctree_box_tree_count_pairs(disks, NULL, 0.5, &cell, &count));
  CHECK(count == 3);
  OK(zoctree_box_tree_meeting_batch(disks, TABLE(2, 4, 1, 4, 2), &a, &b));
  HOLDS(a, i64, 0, 1, 1);
  HOLDS(b, u32, 2);
  OK(zoctree_box_tree_nearest_batch(disks, TABLE(2, 4, 3), &a, &b));
  HOLDS(a, f64, 2);
  HOLDS(b, u32, 2);

  OK(zoctree_box_tree_update(disks, TABLE(4, 2, -1, 3, 1)));
  ZoctreeRays rays = {TABLE(2, 0, 0), TABLE(2, 1, 0, 0, 1), INFINITY};
  OK(zoctree_box_tree_first_hit_batch(disks, rays, &a, &b));
  HOLDS(a, f64, 2, INFINITY);
  HOLDS(b, u32, 0, ZOCTREE_NONE);
  OK(zoctree_box_tree_order(disks, &a));
  HOLDS(a, u32, 0);
  zoctree_box_tree_free(disks);
  zoctree_box_tree_free(boxes);
}

int main(void) {
  begin();
  OK(zoctree_set_threads(2));
  single_and_batched_queries_equal_a_loop();
  floats_stay_floats();
  a_periodic_list_has_vectors_and_shifts();
  bodies_pair_meet_and_stop_rays();
  return finish();
}
