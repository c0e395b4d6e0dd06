// Bad input is a status and a message, and changes nothing. Threads and forks do no harm.
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static void null_pointers_are_named(void) {
  ZoctreePointTree* tree;
  ZoctreeNeighbor nearest;
  ZoctreeShape* shape;
  ZoctreeRegion* region;
  ZoctreeArray array;
  size_t count;
  const double query[] = {0, 0};
  FAILS(ZOCTREE_NULL_POINTER, "`points`", zoctree_point_tree_new(zoctree_f64(NULL, 1, 2), &tree));
  FAILS(ZOCTREE_NULL_POINTER, "`tree`", zoctree_point_tree_new(TABLE(2, 0, 0), NULL));
  OK(zoctree_point_tree_new(TABLE(2, 0, 0), &tree));
  FAILS(ZOCTREE_NULL_POINTER, "`tree`", zoctree_point_tree_nearest(NULL, query, &nearest));
  FAILS(ZOCTREE_NULL_POINTER, "`query`", zoctree_point_tree_nearest(tree, NULL, &nearest));
  FAILS(ZOCTREE_NULL_POINTER, "`nearest`", zoctree_point_tree_nearest(tree, query, NULL));
  FAILS(ZOCTREE_NULL_POINTER, "`neighbors`",
        zoctree_point_tree_k_nearest(tree, query, 1, 1, NULL, &count));
  FAILS(ZOCTREE_NULL_POINTER, "`visit`",
        zoctree_point_tree_for_each_within(tree, query, 1, NULL, NULL));
  FAILS(ZOCTREE_NULL_POINTER, "`indices`",
        zoctree_point_tree_k_nearest_others(tree, 1, 1, &array, NULL));
  FAILS(ZOCTREE_NULL_POINTER, "`path`", zoctree_region_read(NULL, NULL, 0, &region));
  FAILS(ZOCTREE_NULL_POINTER, "`distance`", zoctree_shape_sdf(2, query, query, NULL, NULL, &shape));
  FAILS(ZOCTREE_NULL_POINTER, "`other`", zoctree_shape_join(NULL, ZOCTREE_ADD, NULL));
  zoctree_point_tree_free(tree);
  zoctree_point_tree_free(NULL);
  zoctree_array_free(NULL);
}

static void a_failure_changes_nothing(void) {
  ZoctreePointTree* tree = NULL;
  ZoctreeNeighborList list = {0};
  ZoctreeNeighbor nearest;
  FAILS(ZOCTREE_INVALID, "point 1 has a value that is NaN or infinite",
        zoctree_point_tree_new(TABLE(2, 0, 0, NAN, 0), &tree));
  FAILS(ZOCTREE_INVALID, "not 4", zoctree_point_tree_new(TABLE(4, 0, 0, 0, 0), &tree));
  FAILS(ZOCTREE_INVALID, "larger than any memory",
        zoctree_point_tree_new(zoctree_f64(VECTOR(0), SIZE_MAX, 3), &tree));
  FAILS(ZOCTREE_INVALID, "floats or doubles", zoctree_point_tree_new((ZoctreeTable){0}, &tree));
  CHECK(tree == NULL);
  OK(zoctree_point_tree_new(TABLE(2, 3, 4), &tree));
  FAILS(ZOCTREE_INVALID, "needs 2 numbers",
        zoctree_point_tree_update(tree, TABLE(3, 0, 0, 0), NULL));
  FAILS(ZOCTREE_INVALID, "negative",
        zoctree_point_tree_neighbor_list(tree, zoctree_radius(-1), 0, &list));
  FAILS(ZOCTREE_INVALID, "`flags` cannot be 64",
        zoctree_point_tree_neighbor_list(tree, zoctree_radius(1), 65, &list));
  FAILS(ZOCTREE_INVALID, "`rule` cannot be 9",
        zoctree_point_tree_neighbor_list(tree, (ZoctreeCutoff){.rule = 9}, 0, &list));
  OK(zoctree_point_tree_nearest(tree, VECTOR(0, 0), &nearest));
  CHECK(nearest.distance == 5 && list.offsets.rows == 0);
  zoctree_neighbor_list_free(&list);
  zoctree_point_tree_free(tree);
}

static void kinds_of_failure_differ(void) {
  ZoctreeShape* ball;
  ZoctreeRegion* region;
  FAILS(ZOCTREE_INVALID, "not 7", zoctree_shape_sphere(7, VECTOR(0), 1, &ball));
  OK(zoctree_shape_sphere(3, VECTOR(0, 0, 0), 1, &ball));
  FAILS(ZOCTREE_INVALID, "past the limit of 21",
        zoctree_region_build(ball, &(ZoctreeGrid){.depth = 22}, 0, &region));
  FAILS(ZOCTREE_INVALID, "not 0",
        zoctree_region_build(ball, &(ZoctreeGrid){.side = 2}, 0, &region));
  FAILS(ZOCTREE_TOO_LARGE, "10 nodes",
        zoctree_region_build(ball, &(ZoctreeGrid){.depth = 8}, 10, &region));
  FAILS(ZOCTREE_SYSTEM, "missing.zoct", zoctree_region_read("missing.zoct", NULL, 0, &region));
  zoctree_shape_free(ball);
}

// A job large enough for the pool: a row of points, each of which pairs with the next.
static void* count_pairs_in_a_row(void* unused) {
  enum { COUNT = 20000 };
  double (*points)[2] = calloc(COUNT, sizeof *points);
  for (int i = 0; i < COUNT; i++) points[i][0] = i;
  ZoctreePointTree* tree;
  uint64_t count;
  OK(zoctree_point_tree_new(zoctree_f64(points[0], COUNT, 2), &tree));
  OK(zoctree_point_tree_count_pairs(tree, zoctree_radius(1), &count));
  CHECK(count == COUNT - 1);
  FAILS(ZOCTREE_INVALID, "negative",
        zoctree_point_tree_count_pairs(tree, zoctree_radius(-1), &count));
  zoctree_point_tree_free(tree);
  free(points);
  return unused;
}

static void each_thread_has_its_own_message(void) {
  pthread_t threads[2];
  size_t count;
  FAILS(ZOCTREE_NULL_POINTER, "`count`", zoctree_threads(NULL));
  for (int n = 0; n < 2; n++) CHECK(!pthread_create(threads + n, NULL, count_pairs_in_a_row, NULL));
  OK(zoctree_set_threads(3));
  for (int n = 0; n < 2; n++) CHECK(!pthread_join(threads[n], NULL));
  OK(zoctree_threads(&count));
  CHECK(count == 3 && strstr(zoctree_message(), "`count`"));
}

static void a_forked_process_does_not_hang(void) {
  count_pairs_in_a_row(NULL);
  pid_t child = fork();
  if (child == 0) {
    alarm(120);
    count_pairs_in_a_row(NULL);
    // It leaves by `exec`, so that a leak checker does not count what the parent's threads held.
    execlp("true", "true", (char*)NULL);
    _exit(1);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
  begin();
  CHECK(strchr(zoctree_version(), '.') && !*zoctree_message());
  null_pointers_are_named();
  a_failure_changes_nothing();
  kinds_of_failure_differ();
  each_thread_has_its_own_message();
  a_forked_process_does_not_hang();
  return finish();
}
