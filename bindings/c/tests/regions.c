// Shapes, meshes and regions against formulas.
#include "check.h"

static const ZoctreeGrid AROUND = {.depth = 7}, EIGHT = {3, 3, {0, 0, 0}, 8};

// It frees the region.
static void check_volume(ZoctreeRegion* region, double volume) {
  double min, max;
  OK(zoctree_region_volume(region, &min, &max));
  CHECK(0.6 * volume <= min && min <= volume && volume <= max && max <= 1.4 * volume);
  zoctree_region_free(region);
}

// It frees the shape.
static ZoctreeRegion* build(ZoctreeShape* shape, const ZoctreeGrid* grid) {
  ZoctreeRegion* region;
  OK(zoctree_region_build(shape, grid, 0, &region));
  zoctree_shape_free(shape);
  return region;
}

static ZoctreeShape* cube(double min, double max) {
  ZoctreeShape* shape;
  OK(zoctree_shape_box(3, VECTOR(min, min, min), VECTOR(max, max, max), &shape));
  return shape;
}

static double from_circle(const double* point, void* radius) {
  return hypot(point[0], point[1]) - *(double*)radius;
}

static void shapes_have_their_volumes(void) {
  const double zero[] = {0, 0, 0}, top[] = {0, 0, 3};
  double radius = 2;
  ZoctreeShape* shapes[6];
  OK(zoctree_shape_cylinder(3, zero, top, 1, shapes));
  OK(zoctree_shape_capsule(3, zero, top, 1, shapes + 1));
  OK(zoctree_shape_cone(3, zero, top, 2, 1, shapes + 2));
  OK(zoctree_shape_torus(zero, top, 2, 1, shapes + 3));
  OK(zoctree_shape_polygon(TABLE(2, 0, 0, 4, 0, 1, 1, 0, 4), shapes + 4));
  OK(zoctree_shape_sdf(2, VECTOR(-2, -2), VECTOR(2, 2), from_circle, &radius, shapes + 5));
  const double volumes[] = {3 * PI, 13 * PI / 3, 7 * PI, 4 * PI * PI, 4, 4 * PI};
  for (int n = 0; n < 6; n++) check_volume(build(shapes[n], &AROUND), volumes[n]);
}

static void scenes_join_and_move(void) {
  ZoctreeShape *scene, *block = cube(0, 2), *half, *moved;
  ZoctreeArray bounds;
  OK(zoctree_shape_empty(3, &scene));
  OK(zoctree_shape_half_space(3, VECTOR(1, 0, 0), VECTOR(1, 0, 0), &half));
  OK(zoctree_shape_join(scene, ZOCTREE_ADD, block));
  OK(zoctree_shape_join(scene, ZOCTREE_INTERSECT, scene));
  OK(zoctree_shape_moved(scene, VECTOR(1, 0, 0), VECTOR(0, -1, 0, 1, 0, 0, 0, 0, 1), 2, &moved));
  OK(zoctree_shape_bounds(moved, &bounds));
  CHECK(fabs(bounds.data.f64[0] + 3) < 1e-9 && fabs(bounds.data.f64[4] - 4) < 1e-9);
  OK(zoctree_shape_join(scene, ZOCTREE_SUBTRACT, half));
  check_volume(build(scene, &EIGHT), 4);
  check_volume(build(moved, &AROUND), 64);
  zoctree_array_free(&bounds);
  zoctree_shape_free(block);
  zoctree_shape_free(half);
}

static void regions_combine_and_change(void) {
  ZoctreeRegion *a = build(cube(0, 4), &EIGHT), *b = build(cube(2, 8), &EIGHT), *made[12];
  const ZoctreeGrid fine = {7, 3, {-1, -1, -1}, 8}, twice = {3, 3, {0, 0, 0}, 16};
  OK(zoctree_region_union(a, b, made));
  OK(zoctree_region_intersection(a, b, made + 1));
  OK(zoctree_region_difference(b, a, made + 2));
  OK(zoctree_region_xor(a, b, made + 3));
  OK(zoctree_region_complement(a, made + 4));
  OK(zoctree_region_resample(a, &fine, made + 5));
  OK(zoctree_region_placed(a, &twice, made + 6));
  OK(zoctree_region_grow(made[5], 0.5, made + 7));
  OK(zoctree_region_shrink(made[5], 0.25, made + 8));
  ZoctreeRegion* coarse;
  OK(zoctree_region_coarsen(b, 1, &coarse));
  OK(zoctree_region_inner(coarse, made + 9));
  OK(zoctree_region_outer(coarse, made + 10));
  OK(zoctree_region_from_points(TABLE(3, 1, 1, 1, 7, 7, 7), &EIGHT, made + 11));
  const double volumes[] = {272, 8, 208, 264, 448, 64, 512, 112 + 19 * PI / 6, 42.875, 64, 512, 2};
  for (int n = 0; n < 12; n++) check_volume(made[n], volumes[n]);

  ZoctreeShape *hole = cube(1, 2), *whole;
  ZoctreeRegion* copy;
  ZoctreeArray text;
  bool equal;
  OK(zoctree_region_clone(a, &copy));
  OK(zoctree_region_carve(copy, hole));
  OK(zoctree_region_to_df(copy, false, &text));
  CHECK(!strcmp((char*)text.data.u8, "(((BBBBBBBWBBBBBBBWWWWWWW"));
  OK(zoctree_region_from_df((char*)text.data.u8, &EIGHT, made));
  check_volume(made[0], 63);
  OK(zoctree_region_equal(a, copy, &equal));
  CHECK(!equal);
  OK(zoctree_region_shape(a, &whole));
  OK(zoctree_region_add(copy, whole));
  OK(zoctree_region_equal(a, copy, &equal));
  CHECK(equal);
  zoctree_array_free(&text);
  zoctree_shape_free(hole);
  zoctree_shape_free(whole);
  zoctree_region_free(copy);
  zoctree_region_free(coarse);
  zoctree_region_free(a);
  zoctree_region_free(b);
}

static void a_region_answers_queries(void) {
  ZoctreeRegion* block = build(cube(0, 4), &EIGHT);
  ZoctreeArray a, b, c, d;
  uint8_t state;
  uint64_t full, partial;
  OK(zoctree_region_classify_point(block, VECTOR(1, 1, 1), &state));
  OK(zoctree_region_cell_counts(block, &full, &partial));
  CHECK(state == ZOCTREE_FULL && full == 64 && partial == 0);
  OK(zoctree_region_classify_points(block, zoctree_f32((float[]){1, 1, 1, 5, 1, 1}, 2, 3), &a));
  HOLDS(a, u8, ZOCTREE_FULL, ZOCTREE_EMPTY);
  OK(zoctree_region_classify_boxes(block, TABLE(6, 3, 3, 3, 5, 5, 5), &a));
  HOLDS(a, u8, ZOCTREE_PARTIAL);
  OK(zoctree_region_classify_spheres(block, TABLE(4, 2, 2, 2, 1), &a));
  HOLDS(a, u8, ZOCTREE_FULL);
  OK(zoctree_region_volume_in_box_batch(block, TABLE(6, 3, 3, 3, 5, 5, 5), &a));
  OK(zoctree_region_volume_in_sphere_batch(block, TABLE(4, 2, 2, 2, 9), &b));
  CHECK(fabs(a.data.f64[0] - 1) < 1e-9 && fabs(b.data.f64[1] - 64) < 1e-9);
  zoctree_array_free(&a);
  zoctree_array_free(&b);

  ZoctreeRays rays = {TABLE(3, 1, 1, 6, 6, 6, 6), TABLE(3, 0, 0, -1), INFINITY};
  OK(zoctree_region_first_hit_batch(block, rays, &a, &b, &c));
  HOLDS(a, f64, 2, INFINITY);
  HOLDS(b, i8, 0, 0, 1, 0, 0, 0);
  HOLDS(c, u8, ZOCTREE_FULL, ZOCTREE_EMPTY);
  OK(zoctree_region_intervals_batch(block, rays, &a, &b));
  HOLDS(a, i64, 0, 1, 1);
  HOLDS(b, f64, 2, 6);

  OK(zoctree_region_proximity_batch(block, TABLE(3, 2, 2, 5), INFINITY, &a, &b, &c));
  HOLDS(a, f64, 1, 1);
  HOLDS(b, f64, 2, 2, 4);
  HOLDS(c, f64, 0, 0, 1);
  OK(zoctree_region_sweep_sphere_batch(block, TABLE(4, 2, 2, 7, 1), TABLE(3, 0, 0, -8), &a, &b, &c,
                                       &d));
  HOLDS(a, f64, 0.25);
  HOLDS(b, f64, 2, 2, 4);
  HOLDS(c, f64, 0, 0, 1);
  HOLDS(d, u8, ZOCTREE_FULL);

  ZoctreeOverlap overlap;
  ZoctreeShape* corner = cube(3, 5);
  OK(zoctree_region_collide(block, block, VECTOR(5, 0, 0), NULL, &overlap));
  CHECK(overlap == ZOCTREE_APART);
  OK(zoctree_region_collide_shape(block, corner, &overlap));
  CHECK(overlap == ZOCTREE_OVERLAPPING);
  ZoctreeRegion* cell = build(cube(3, 4), &EIGHT);
  OK(zoctree_region_contacts(cell, cell, VECTOR(0.5, 0, 0), NULL, &a));
  HOLDS(a, f64, 3, 3, 3, 4, 4, 4, 3, 3, 3, 4, 4, 4);
  OK(zoctree_region_shape_contacts(cell, corner, &a));
  HOLDS(a, f64, 3, 3, 3, 4, 4, 4);
  zoctree_region_free(cell);
  zoctree_shape_free(corner);
  zoctree_region_free(block);
}

static void dense_arrays_have_x_fastest(void) {
  ZoctreeGrid grid;
  ZoctreeRegion* region;
  ZoctreeArray a, b, c;
  OK(zoctree_grid_with_cell_size(TABLE(2, 0, 0, 1.5, 1), 1, &grid));
  OK(zoctree_region_from_dense((uint8_t[]){1, 2}, (size_t[]){1, 2}, &grid, &region));
  OK(zoctree_region_to_dense(region, &a));
  HOLDS(a, u8, 1, 0, 2, 0);
  OK(zoctree_region_leaves(region, &a, &b, &c));
  HOLDS(a, f64, 0, 0, 1, 1, 1, 0, 2, 1, 0, 1, 1, 2, 1, 1, 2, 2);
  HOLDS(b, u8, 1, 1, 1, 1);
  HOLDS(c, u8, 1, 0, 2, 0);
  zoctree_region_free(region);
}

static void a_mesh_is_a_solid(void) {
  const uint32_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 3, 2};
  ZoctreeTable vertices = TABLE(3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
  ZoctreeMesh* mesh;
  ZoctreeMeshReport report;
  ZoctreeArray a, b, c;
  OK(zoctree_mesh_new(vertices, triangles, 4, false, &mesh));
  OK(zoctree_mesh_report(mesh, &report));
  CHECK(report.certified && report.reversed_faces == 1 && fabs(report.volume - 1 / 6.0) < 1e-12);
  OK(zoctree_mesh_signed_distance_batch(mesh, TABLE(3, 0.25, 0.25, 0.125), &a));
  HOLDS(a, f64, -0.125);
  OK(zoctree_mesh_nearest_batch(mesh, TABLE(3, 0.25, 0.25, -2), &a, &b, &c));
  HOLDS(a, f64, 0.25, 0.25, 0);
  HOLDS(b, f64, 2);
  HOLDS(c, u32, 0);
  ZoctreeRays rays = {TABLE(3, 0.25, -3, 0.25), TABLE(3, 0, 1, 0), INFINITY};
  OK(zoctree_mesh_first_hit_batch(mesh, rays, &a, &b, &c));
  HOLDS(a, f64, 3);
  HOLDS(b, u32, 1);
  HOLDS(c, f64, 0, -1, 0);

  // Each handle outlives the one that it was made from.
  ZoctreeShape* shape;
  ZoctreeSolid* solid;
  ZoctreeRegion *cells, *samples;
  ZoctreeGrid grid;
  bool inside;
  OK(zoctree_mesh_shape(mesh, &shape));
  zoctree_mesh_free(mesh);
  OK(zoctree_grid_around(vertices, 5, &grid));
  OK(zoctree_solid_build(shape, &grid, 0, &solid));
  zoctree_shape_free(shape);
  OK(zoctree_solid_contains(solid, VECTOR(0.3, 0.3, 0.39), &inside));
  CHECK(inside);
  OK(zoctree_solid_contains_batch(solid, TABLE(3, 0.3, 0.3, 0.39, 0.3, 0.3, 0.41), &a));
  HOLDS(a, boolean, true, false);
  OK(zoctree_solid_region(solid, &cells));
  OK(zoctree_solid_sample_centers(solid, &samples));
  zoctree_solid_free(solid);
  check_volume(cells, 1 / 6.0);
  check_volume(samples, 31 * 32 * 33 / 6 / 32768.0);
}

static void files_come_back(void) {
  ZoctreeRegion *block = build(cube(2, 6), &EIGHT), *read;
  ZoctreeGrid grid;
  OK(zoctree_region_write(block, "block.zoct", ZOCTREE_FULL));
  OK(zoctree_region_read("block.zoct", NULL, 0, &read));
  OK(zoctree_region_grid(read, &grid));
  CHECK(grid.dimensions == 3 && grid.depth == 3 && grid.side == 8 && !*zoctree_message());
  check_volume(read, 64);
  OK(zoctree_region_write(block, "block.df", ZOCTREE_FULL));
  OK(zoctree_region_read("block.df", NULL, 0, &read));
  CHECK(strstr(zoctree_message(), "no grid"));
  check_volume(read, 0.125);

  ZoctreeShape* shape;
  ZoctreeMesh* mesh;
  ZoctreeArray arrays[5];
  OK(zoctree_region_write(block, "block.obj", ZOCTREE_FULL));
  OK(zoctree_shape_read("block.obj", 0, &shape));
  check_volume(build(shape, &AROUND), 64);
  OK(zoctree_mesh_read("block.obj", false, &mesh));
  OK(zoctree_mesh_arrays(mesh, arrays, arrays + 1));
  OK(zoctree_region_surface(block, arrays + 2, arrays + 3));
  OK(zoctree_read_points("block.obj", 0, arrays + 4));
  // Each side of the block is two squares by two.
  for (int n = 0; n < 5; n++) {
    CHECK(arrays[n].rows == (n % 2 ? 48 : 26) && arrays[n].columns == 3);
    zoctree_array_free(arrays + n);
  }
  zoctree_mesh_free(mesh);
  zoctree_region_free(block);
}

int main(void) {
  begin();
  shapes_have_their_volumes();
  scenes_join_and_move();
  regions_combine_and_change();
  a_region_answers_queries();
  dense_arrays_have_x_fastest();
  a_mesh_is_a_solid();
  files_come_back();
  return finish();
}
