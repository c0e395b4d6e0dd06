// The C side of side_by_side.py. For each job named on its input, it prints the seconds that one
// run takes.
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "../c/tests/check.h"

enum { COUNT = 1000000 };

static double points[COUNT][3], queries[COUNT][3], spheres[COUNT][4];

static ZoctreeTable read_table(const char* name, double (*rows)[3]) {
  FILE* file = fopen(name, "rb");
  CHECK(file && fread(rows, sizeof *rows, COUNT, file) == COUNT && !fclose(file));
  return zoctree_f64(rows[0], COUNT, 3);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(int count, char** arguments) {
  CHECK(count == 2);
  const double radius = atof(arguments[1]);
  const ZoctreeTable stored = read_table("points", points), asked = read_table("queries", queries);
  for (int i = 0; i < COUNT; i++) {
    memcpy(spheres[i], points[i], sizeof points[i]);
    spheres[i][3] = radius / 4;
  }
  ZoctreePointTree *tree, *small;
  ZoctreeShape* shape;
  ZoctreeRegion* ball;
  ZoctreeBoxTree* grains;
  OK(zoctree_box_tree_from_spheres(zoctree_f64(spheres[0], COUNT, 4), &grains));
  OK(zoctree_point_tree_new(stored, &tree));
  OK(zoctree_point_tree_new(zoctree_f64(points[0], 10000, 3), &small));
  OK(zoctree_shape_sphere(3, VECTOR(0.5, 0.5, 0.5), 0.4, &shape));
  OK(zoctree_region_build(shape, &(ZoctreeGrid){10, 3, {0, 0, 0}, 1}, 0, &ball));

  for (char job[16]; scanf("%15s", job) == 1; fflush(stdout)) {
    ZoctreeArray a = {0}, b = {0}, c = {0};
    ZoctreeNeighborList list = {0};
    ZoctreePointTree* built = NULL;
    ZoctreeBoxTree* bodies = NULL;
    ZoctreeNeighbor nearest;
    const double start = now();
    if (!strcmp(job, "build")) {
      OK(zoctree_point_tree_new(stored, &built));
    } else if (!strcmp(job, "nearest")) {
      OK(zoctree_point_tree_k_nearest_batch(tree, asked, 1, INFINITY, &a, &b));
    } else if (!strcmp(job, "k_nearest")) {
      OK(zoctree_point_tree_k_nearest_batch(tree, asked, 16, INFINITY, &a, &b));
    } else if (!strcmp(job, "pairs")) {
      OK(zoctree_point_tree_pairs_within(tree, zoctree_radius(radius), &a));
    } else if (!strcmp(job, "list")) {
      OK(zoctree_point_tree_neighbor_list(tree, zoctree_radius(radius), 0, &list));
    } else if (!strcmp(job, "bodies")) {
      OK(zoctree_box_tree_from_spheres(zoctree_f64(spheres[0], COUNT, 4), &bodies));
      OK(zoctree_box_tree_overlapping_pairs(bodies, NULL, 0, NULL, &a));
    } else if (!strcmp(job, "classify")) {
      OK(zoctree_region_classify_points(ball, asked, &a));
    } else if (!strcmp(job, "rays")) {
      OK(zoctree_region_first_hit_batch(ball, (ZoctreeRays){stored, asked, INFINITY}, &a, &b, &c));
    } else if (!strcmp(job, "body_rays")) {
      OK(zoctree_box_tree_first_hit_batch(grains, (ZoctreeRays){stored, asked, INFINITY}, &a, &b));
    } else {
      CHECK(!strcmp(job, "single"));
      for (int i = 0; i < COUNT; i++) OK(zoctree_point_tree_nearest(small, queries[i], &nearest));
    }
    zoctree_array_free(&a);
    zoctree_array_free(&b);
    zoctree_array_free(&c);
    zoctree_neighbor_list_free(&list);
    zoctree_point_tree_free(built);
    zoctree_box_tree_free(bodies);
    printf("%.9f\n", now() - start);
  }
  return 0;
}
