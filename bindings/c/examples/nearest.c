#include <math.h>
#include <stdio.h>
#include <zoctree.h>

int main(void) {
  const double points[] = {0, 0, 3, 4, 9, 9}, queries[] = {3, 5, 8, 8};
  ZoctreePointTree* tree = NULL;
  ZoctreeArray distances = {0}, indices = {0};

  int failed = zoctree_point_tree_new(zoctree_f64(points, 3, 2), &tree) ||
               zoctree_point_tree_k_nearest_batch(tree, zoctree_f64(queries, 2, 2), 1, INFINITY,
                                                  &distances, &indices);
  if (failed) fprintf(stderr, "%s\n", zoctree_message());
  for (size_t i = 0; i < indices.rows; i++)
    printf("point %u at %g\n", indices.data.u32[i], distances.data.f64[i]);

  zoctree_array_free(&distances);
  zoctree_array_free(&indices);
  zoctree_point_tree_free(tree);
  return failed;
}
