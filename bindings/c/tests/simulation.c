// Leaf meshes, components and clusters, on cases small enough to work by hand.
#include "check.h"

static const ZoctreeGrid SQUARE = {3, 2, {0, 0, 0}, 8};

static void a_mesh_adapts_and_carries_values(void) {
  ZoctreeLeafMesh* mesh;
  ZoctreeLeafMap *refined, *balanced, *both;
  ZoctreeArray a, b, c;
  size_t count;
  OK(zoctree_leaf_mesh_uniform(&SQUARE, 1, 0, &mesh));
  OK(zoctree_leaf_mesh_adapt(mesh, (int8_t[]){1, 0, 0, 0}, 4, &refined));
  OK(zoctree_leaf_map_overlaps(refined, &a, &b, &c));
  HOLDS(a, u32, 0, 0, 0, 0, 1, 2, 3);
  HOLDS(b, u32, 0, 1, 2, 3, 4, 5, 6);
  HOLDS(c, f64, 1, 1, 1, 1, 1, 1, 1);
  FAILS(ZOCTREE_INVALID, "length 1, but 7", zoctree_leaf_mesh_adapt(mesh, (int8_t[]){1}, 1, NULL));
  OK(zoctree_leaf_mesh_adapt(mesh, (int8_t[]){0, 0, 0, 1, 0, 0, 0}, 7, NULL));
  OK(zoctree_leaf_mesh_balance(mesh, ZOCTREE_FACES, &balanced));
  OK(zoctree_leaf_mesh_len(mesh, &count));
  CHECK(count == 16);
  OK(zoctree_leaf_map_then(refined, balanced, &both));
  OK(zoctree_leaf_map_transfer(both, TABLE(1, 1, 2, 3, 4), &a));
  HOLDS(a, f64, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4);
  OK(zoctree_leaf_mesh_locate_batch(mesh, TABLE(2, 7, 7, 9, 9), &a));
  HOLDS(a, u32, 15, ZOCTREE_NONE);
  zoctree_leaf_map_free(refined);
  zoctree_leaf_map_free(balanced);
  zoctree_leaf_map_free(both);
  zoctree_leaf_mesh_free(mesh);
}

static void a_mesh_has_faces_neighbors_and_fractions(void) {
  ZoctreeRegion* region;
  ZoctreeLeafMesh* mesh;
  ZoctreeFaces faces;
  ZoctreeArray a, b;
  OK(zoctree_region_from_df("(BWWW", &SQUARE, &region));
  FAILS(ZOCTREE_INVALID, "`periodic` cannot be 4", zoctree_leaf_mesh_from_region(region, 4, &mesh));
  OK(zoctree_leaf_mesh_from_region(region, 1, &mesh));
  OK(zoctree_leaf_mesh_leaves(mesh, &a, &b));
  HOLDS(a, f64, 0, 0, 4, 4, 4, 0, 8, 4, 0, 4, 4, 8, 4, 4, 8, 8);
  HOLDS(b, u8, 1, 1, 1, 1);
  OK(zoctree_leaf_mesh_faces(mesh, &faces));
  size_t walls = 0, wrapped = 0;
  for (size_t n = 0; n < faces.leaves.rows; n++) {
    const uint32_t* leaves = faces.leaves.data.u32 + 2 * n;
    bool is_wall = leaves[0] == ZOCTREE_NONE || leaves[1] == ZOCTREE_NONE;
    CHECK(faces.areas.data.f64[n] == 4 && faces.spacings.data.f64[n] == (is_wall ? 2 : 4));
    CHECK(!faces.hanging.data.boolean[n] && (!is_wall || faces.axes.data.u8[n] == 1));
    walls += is_wall;
    wrapped += faces.periodic.data.boolean[n];
  }
  CHECK(faces.leaves.rows == 10 && walls == 4 && wrapped == 2);
  OK(zoctree_leaf_mesh_neighbor_list(mesh, ZOCTREE_CORNERS, &a, &b));
  HOLDS(a, i64, 0, 3, 6, 9, 12);
  zoctree_array_free(&b);

  ZoctreeShape* disk;
  OK(zoctree_shape_sphere(2, VECTOR(4, 4), 4, &disk));
  OK(zoctree_leaf_mesh_solid_fractions(mesh, disk, 0.01, &a));
  for (int n = 0; n < 4; n++) CHECK(fabs(a.data.f64[n] - PI / 4) <= 0.01);
  ZoctreeTable shares = zoctree_f64(a.data.f64, 4, 1);
  OK(zoctree_leaf_mesh_write_vtu(mesh, "disk.vtu", (const char*[]){"share"}, &shares, 1));
  CHECK(remove("disk.vtu") == 0);
  zoctree_array_free(&a);

  ZoctreeSolid* solid;
  OK(zoctree_solid_build(disk, &(ZoctreeGrid){.depth = 0}, 0, &solid));
  OK(zoctree_solid_cut_cells(solid, 0.01, &a, &b));
  CHECK(a.rows == 1 && fabs(b.data.f64[0] - PI / 4) <= 0.01);
  zoctree_array_free(&a);
  zoctree_array_free(&b);
  zoctree_faces_free(&faces);
  zoctree_solid_free(solid);
  zoctree_shape_free(disk);
  zoctree_leaf_mesh_free(mesh);
  zoctree_region_free(region);
}

static void cells_and_points_fall_into_groups(void) {
  ZoctreeRegion *region, *small;
  ZoctreeComponents* parts;
  ZoctreeArray a, b, c;
  OK(zoctree_region_from_df("((WWWBWWB", &SQUARE, &region));
  OK(zoctree_region_components(region, ZOCTREE_FULL, ZOCTREE_FACES, &parts));
  zoctree_region_free(region);
  OK(zoctree_components_measure(parts, &a, &b, &c));
  HOLDS(a, f64, 16, 4);
  HOLDS(b, f64, 4, 4, 8, 8, 2, 2, 4, 4);
  HOLDS(c, boolean, false, false, false, false);
  OK(zoctree_components_label_batch(parts, TABLE(2, 3, 3, 1, 1), &a));
  HOLDS(a, u32, 1, ZOCTREE_NONE);
  FAILS(ZOCTREE_INVALID, "component 2",
        zoctree_components_region(parts, (uint32_t[]){2}, 1, &small));
  OK(zoctree_components_region(parts, (uint32_t[]){1}, 1, &small));
  OK(zoctree_region_to_df(small, false, &a));
  CHECK(!strcmp((char*)a.data.u8, "((WWWBWWW"));
  zoctree_array_free(&a);
  zoctree_region_free(small);
  zoctree_components_free(parts);

  ZoctreePointTree* tree;
  OK(zoctree_point_tree_new(TABLE(2, 9, 9, 0, 0, 1, 0, 2, 0), &tree));
  OK(zoctree_point_tree_clusters(tree, 1, &a, &b));
  HOLDS(a, u32, 1, 0, 0, 0);
  HOLDS(b, u32, 3, 1);
  zoctree_point_tree_free(tree);
}

int main(void) {
  begin();
  a_mesh_adapts_and_carries_values();
  a_mesh_has_faces_neighbors_and_fractions();
  cells_and_points_fall_into_groups();
  return finish();
}
