// zoctree: a flat octree and quadtree for solids, neighbor search and collision.
//
// Errors     A call that can fail returns a ZoctreeStatus, and zoctree_message() gives the cause.
//            It then changes none of its outputs. A null pointer is an error unless a comment
//            allows it.
// Ownership  The library keeps no pointer that you pass, but for the context of zoctree_shape_sdf.
//            Each handle and each ZoctreeArray that it gives is yours, whatever it was made from,
//            until you pass it to its _free function. Those accept null.
// Threads    Any number of threads may share a handle that they pass as const. Large jobs run on
//            the library's own pool, which a forked process renews.
// Numbers    Indices count from 0. Radii are plain and inclusive, and boxes are closed.

#ifndef ZOCTREE_H
#define ZOCTREE_H

// Written by cbindgen from the sources of this library. Do not edit it.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The index in a place that has no item.
#define ZOCTREE_NONE 4294967295

// A state: the interior misses the solid.
#define ZOCTREE_EMPTY 0

// A state: the surface cuts it, or the tree cannot say.
#define ZOCTREE_PARTIAL 1

// A state: the interior lies in the solid.
#define ZOCTREE_FULL 2

// A connectivity: cells touch if they share a face.
#define ZOCTREE_FACES 0

// A connectivity: cells touch if they share an edge.
#define ZOCTREE_EDGES 1

// A connectivity: cells touch if they share a corner.
#define ZOCTREE_CORNERS 2

// A cutoff rule: `distance <= radius`.
#define ZOCTREE_FIXED 0

// A cutoff rule: `distance <= rows[i]`.
#define ZOCTREE_PER_QUERY 1

// A cutoff rule: `distance <= max(rows[i], points[j])`.
#define ZOCTREE_MAX 2

// A cutoff rule: `distance <= rows[i] + points[j]`.
#define ZOCTREE_SUM 3

// A list flag: within one set, put each pair in the row of just one of its points.
#define ZOCTREE_HALF 1

// A list flag: keep the distances.
#define ZOCTREE_DISTANCES 2

// A list flag: keep the vectors.
#define ZOCTREE_VECTORS 4

// A list flag: keep the periodic shifts.
#define ZOCTREE_SHIFTS 8

// A file flag: each mesh stands for its surface alone.
#define ZOCTREE_SURFACE_ONLY 1

// A file flag: the unknown space of an OctoMap is partial, rather than empty.
#define ZOCTREE_UNKNOWN_AS_PARTIAL 2

// A file flag: `1,234` in text is a number between 1 and 2.
#define ZOCTREE_DECIMAL_COMMA 4

// An operation on a shape: what is in it or in the other.
#define ZOCTREE_ADD 0

// An operation on a shape: what is in it and not in the other.
#define ZOCTREE_SUBTRACT 1

// An operation on a shape: what is in both.
#define ZOCTREE_INTERSECT 2

// How a call ended.
typedef enum {
  ZOCTREE_OK = 0,
  // A pointer that is needed is null.
  ZOCTREE_NULL_POINTER = 1,
  // An argument, or the content of a file, cannot be used.
  ZOCTREE_INVALID = 2,
  // A tree or a result would pass its size limit.
  ZOCTREE_TOO_LARGE = 3,
  // The operating system refused a file or a thread.
  ZOCTREE_SYSTEM = 4,
  // A bug in the library. Free a handle that the call was changing.
  ZOCTREE_INTERNAL = 5,
} ZoctreeStatus;

// Whether two solids' interiors meet.
typedef enum {
  ZOCTREE_APART = 0,
  // Only partial cells meet, or cells touch within rounding. A greater depth may tell.
  ZOCTREE_UNDECIDED = 1,
  ZOCTREE_OVERLAPPING = 2,
} ZoctreeOverlap;

// Boxes or spheres, for overlapping pairs and for point, box, sphere and ray queries.
typedef struct ZoctreeBoxTree ZoctreeBoxTree;

// The connected parts of a region, largest first. A part's place in that order is its label.
typedef struct ZoctreeComponents ZoctreeComponents;

// How the leaves of a mesh before a change overlap those after it.
typedef struct ZoctreeLeafMap ZoctreeLeafMap;

// Cells of mixed sizes that tile a grid, numbered in Morton order for your own arrays. The grid's
// depth is the finest level that a leaf may have. A change that fails leaves the mesh as it was.
typedef struct ZoctreeLeafMesh ZoctreeLeafMesh;

// The solid that triangles enclose, however untidy they are.
typedef struct ZoctreeMesh ZoctreeMesh;

// Points, for exact neighbor search. Queries and radii are taken in the points' own type.
typedef struct ZoctreePointTree ZoctreePointTree;

// A solid as the full, partial and empty cells of an octree or, in 2D, of a quadtree.
typedef struct ZoctreeRegion ZoctreeRegion;

// A solid that a region can be built from: a formula, a mesh, a region, or a scene of those.
typedef struct ZoctreeShape ZoctreeShape;

// A region with the shape it came from, for exact containment.
typedef struct ZoctreeSolid ZoctreeSolid;

// The first number of a `ZoctreeArray`.
typedef union {
  float *f32;
  double *f64;
  bool *boolean;
  uint8_t *u8;
  int8_t *i8;
  uint32_t *u32;
  int32_t *i32;
  int64_t *i64;
} ZoctreeData;

// Numbers that the library made, row by row. Each function says which member of `data` it fills.
// A "real" is `f32` from a tree of floats, and otherwise `f64`. One of all zeros is empty.
typedef struct {
  ZoctreeData data;
  size_t rows;
  size_t columns;
  // For `zoctree_array_free`.
  void *owner;
} ZoctreeArray;

// A view of your numbers, row by row, from `zoctree_f32` or `zoctree_f64`. A point is a row of 2
// or 3 coordinates, a sphere of its center and radius, and a box of its lowest and highest corner.
typedef struct {
  // It may be null if there are no rows.
  const void *values;
  size_t rows;
  size_t columns;
  // 4 for `float`, 8 for `double`.
  size_t value_size;
} ZoctreeTable;

// Rays. A table of one row serves them all.
typedef struct {
  ZoctreeTable origins;
  // Any vectors but zero. With unit vectors, a ray's parameter is a distance.
  ZoctreeTable directions;
  // The parameter at which they end, or `INFINITY`.
  double max_t;
} ZoctreeRays;

// A cube, or a square, with its lowest corner at `origin`, that is halved `depth` times.
//
// To build from a shape, points or a file, you may set `depth` alone and leave the rest zero. The
// cube is then the one around the input.
typedef struct {
  uint32_t depth;
  uint32_t dimensions;
  double origin[3];
  double side;
} ZoctreeGrid;

// The faces of a mesh, a row for each. A face is the whole face of the smaller of its leaves.
typedef struct {
  // `u32`: the leaf below and the leaf above. Beyond a wall is `ZOCTREE_NONE`.
  ZoctreeArray leaves;
  // `u8`: the axis that it is perpendicular to.
  ZoctreeArray axes;
  // `f64`.
  ZoctreeArray areas;
  // `f64`: the distance along the axis between the leaves' centers, or from one to the wall.
  ZoctreeArray spacings;
  // `boolean`: whether its leaves differ in size.
  ZoctreeArray hanging;
  // `boolean`: whether it joins the two ends of a periodic axis.
  ZoctreeArray periodic;
} ZoctreeFaces;

// UTF-8 that ends in a zero byte.
typedef const char *ZoctreeText;

// When point `j` belongs in row `i`. A rule reads only the members that it names. Within one set,
// give the same radii as `rows` and as `points`.
typedef struct {
  uint32_t rule;
  double radius;
  ZoctreeTable rows;
  ZoctreeTable points;
} ZoctreeCutoff;

// Rows of neighbors, each in no particular order. Columns that were not asked for are empty.
typedef struct {
  // `i64`. Row `i` has the entries from `offsets[i]` up to `offsets[i + 1]`.
  ZoctreeArray offsets;
  // `u32`: the `j` of each entry.
  ZoctreeArray indices;
  // Real.
  ZoctreeArray distances;
  // Real: `r[j] - r[i] + shift * cell`.
  ZoctreeArray vectors;
  // `i32`: the periodic image of `j`, in box vectors.
  ZoctreeArray shifts;
} ZoctreeNeighborList;

// What was found in a mesh, and done to it.
typedef struct {
  size_t triangles;
  // The distinct vertices that they use.
  size_t vertices;
  size_t shells;
  size_t cavities;
  size_t boundary_edges;
  size_t nonmanifold_edges;
  size_t reversed_faces;
  size_t dropped_faces;
  // The sum of the shells' signed volumes.
  double volume;
  // Whether all shells are closed and orientable, so that regions of the mesh are certified.
  bool certified;
} ZoctreeMeshReport;

// A position or a direction, with a number for each dimension.
typedef const double *ZoctreeVector;

// A stored point and its distance from a query.
typedef struct {
  uint32_t index;
  double distance;
} ZoctreeNeighbor;

// A rotation matrix, row by row; or null for none.
typedef const double *ZoctreeRotation;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *zoctree_version(void);

// Sets the number of threads for all later calls, and ends the threads that are idle. No result
// depends on it. The default, 0, is `RAYON_NUM_THREADS` or else one for each core.
ZoctreeStatus zoctree_set_threads(size_t count);

// The number of threads that a large job runs on.
ZoctreeStatus zoctree_threads(size_t *count);

// Keeps the library to the instructions that every CPU of its kind has. No result changes, but
// calls are slower. This is for emulators, such as Valgrind 3.19, that lack some of AVX2.
void zoctree_limit_simd_to_baseline(void);

// Why this thread's last failed call failed. After a file is read or written, it holds instead a
// line for each thing that was skipped, assumed or changed. It lasts until the thread's next call.
const char *zoctree_message(void);

// Frees an array, and leaves it empty.
void zoctree_array_free(ZoctreeArray *array);

// A table of floats. A tree that is built from one works and answers in floats.
ZoctreeTable zoctree_f32(const float *values, size_t rows, size_t columns);

// A table of doubles.
ZoctreeTable zoctree_f64(const double *values, size_t rows, size_t columns);

// Builds the tree of `boxes`.
ZoctreeStatus zoctree_box_tree_from_boxes(ZoctreeTable boxes, ZoctreeBoxTree **tree);

// Builds the tree of `spheres`.
ZoctreeStatus zoctree_box_tree_from_spheres(ZoctreeTable spheres, ZoctreeBoxTree **tree);

// Replaces the bodies, in the same storage. The number of columns tells boxes from spheres. A
// failure leaves the tree as it was.
ZoctreeStatus zoctree_box_tree_update(ZoctreeBoxTree *tree, ZoctreeTable bodies);

// Frees a tree.
void zoctree_box_tree_free(ZoctreeBoxTree *tree);

// The indices of the bodies (`u32`) in the tree's order, in which neighbors are close.
ZoctreeStatus zoctree_box_tree_order(const ZoctreeBoxTree *tree, ZoctreeArray *order);

// The pairs of bodies with a gap of at most `margin`, as rows of two `u32`.
//
// Unless `other` is null, they are of a body here and one there. Unless `cell` is null, it is a
// periodic box as for `zoctree_point_tree_periodic`, and a pair appears for each image in reach.
ZoctreeStatus zoctree_box_tree_overlapping_pairs(const ZoctreeBoxTree *tree,
                                                 const ZoctreeBoxTree *other,
                                                 double margin,
                                                 const ZoctreeTable *cell,
                                                 ZoctreeArray *pairs);

// The number of those pairs, with none stored.
ZoctreeStatus zoctree_box_tree_count_pairs(const ZoctreeBoxTree *tree,
                                           const ZoctreeBoxTree *other,
                                           double margin,
                                           const ZoctreeTable *cell,
                                           uint64_t *count);

// The bodies that meet each query, with `offsets` and `indices` as in a `ZoctreeNeighborList`.
// The number of columns tells points, spheres and boxes apart.
ZoctreeStatus zoctree_box_tree_meeting_batch(const ZoctreeBoxTree *tree,
                                             ZoctreeTable queries,
                                             ZoctreeArray *offsets,
                                             ZoctreeArray *indices);

// The distance (real) and the index (`u32`) of the body nearest to each point.
ZoctreeStatus zoctree_box_tree_nearest_batch(const ZoctreeBoxTree *tree,
                                             ZoctreeTable points,
                                             ZoctreeArray *distances,
                                             ZoctreeArray *indices);

// The parameter (real) and the index (`u32`) of the first body on each ray. A miss has infinity
// and `ZOCTREE_NONE`.
ZoctreeStatus zoctree_box_tree_first_hit_batch(const ZoctreeBoxTree *tree,
                                               ZoctreeRays rays,
                                               ZoctreeArray *t,
                                               ZoctreeArray *indices);

// The smallest cube over `points`, from their lowest corner.
ZoctreeStatus zoctree_grid_around(ZoctreeTable points, uint32_t depth, ZoctreeGrid *grid);

// The shallowest grid over `points` whose cells have this size.
ZoctreeStatus zoctree_grid_with_cell_size(ZoctreeTable points, double size, ZoctreeGrid *grid);

// Frees all the arrays of the faces, and leaves them empty.
void zoctree_faces_free(ZoctreeFaces *faces);

// Makes the mesh of all cells of one level. Bit `a` of `periodic` joins the ends of axis `a`.
ZoctreeStatus zoctree_leaf_mesh_uniform(const ZoctreeGrid *grid,
                                        uint32_t level,
                                        uint32_t periodic,
                                        ZoctreeLeafMesh **mesh);

// Makes the mesh of a region's leaves, empty ones too.
ZoctreeStatus zoctree_leaf_mesh_from_region(const ZoctreeRegion *region,
                                            uint32_t periodic,
                                            ZoctreeLeafMesh **mesh);

// Frees a mesh.
void zoctree_leaf_mesh_free(ZoctreeLeafMesh *mesh);

// The number of leaves.
ZoctreeStatus zoctree_leaf_mesh_len(const ZoctreeLeafMesh *mesh, size_t *count);

// The box (`f64`) and the level (`u8`) of each leaf.
ZoctreeStatus zoctree_leaf_mesh_leaves(const ZoctreeLeafMesh *mesh,
                                       ZoctreeArray *bounds,
                                       ZoctreeArray *levels);

// Divides each leaf whose mark is positive, and merges each full set of siblings whose marks are
// all negative. `map` may be null.
ZoctreeStatus zoctree_leaf_mesh_adapt(ZoctreeLeafMesh *mesh,
                                      const int8_t *marks,
                                      size_t count,
                                      ZoctreeLeafMap **map);

// Divides as few leaves as it takes for those that touch to be within one level. `map` may be
// null.
ZoctreeStatus zoctree_leaf_mesh_balance(ZoctreeLeafMesh *mesh,
                                        uint32_t connectivity,
                                        ZoctreeLeafMap **map);

// Each face once.
ZoctreeStatus zoctree_leaf_mesh_faces(const ZoctreeLeafMesh *mesh, ZoctreeFaces *faces);

// The leaves that touch each leaf, with `offsets` and `indices` as in a `ZoctreeNeighborList`.
ZoctreeStatus zoctree_leaf_mesh_neighbor_list(const ZoctreeLeafMesh *mesh,
                                              uint32_t connectivity,
                                              ZoctreeArray *offsets,
                                              ZoctreeArray *indices);

// The leaf (`u32`) at each point, or `ZOCTREE_NONE` outside the grid.
ZoctreeStatus zoctree_leaf_mesh_locate_batch(const ZoctreeLeafMesh *mesh,
                                             ZoctreeTable points,
                                             ZoctreeArray *leaves);

// The share (`f64`) of each leaf that lies in `shape`, certainly within `tolerance`.
ZoctreeStatus zoctree_leaf_mesh_solid_fractions(const ZoctreeLeafMesh *mesh,
                                                const ZoctreeShape *shape,
                                                double tolerance,
                                                ZoctreeArray *fractions);

// Writes the mesh for ParaView, with `count` named tables of a value for each leaf.
ZoctreeStatus zoctree_leaf_mesh_write_vtu(const ZoctreeLeafMesh *mesh,
                                          ZoctreeText path,
                                          const ZoctreeText *names,
                                          const ZoctreeTable *values,
                                          size_t count);

// Frees a map.
void zoctree_leaf_map_free(ZoctreeLeafMap *map);

// Makes the map from before one change to after a later one, so that values move only once.
ZoctreeStatus zoctree_leaf_map_then(const ZoctreeLeafMap *map,
                                    const ZoctreeLeafMap *later,
                                    ZoctreeLeafMap **both);

// Carries a value for each old leaf to the new ones, in its own type. Children copy it and a
// parent takes the mean, so the integral of a density is kept.
ZoctreeStatus zoctree_leaf_map_transfer(const ZoctreeLeafMap *map,
                                        ZoctreeTable values,
                                        ZoctreeArray *moved);

// Each old and new leaf (`u32`) that overlap, and the share (`f64`) of the new one that they have
// in common.
ZoctreeStatus zoctree_leaf_map_overlaps(const ZoctreeLeafMap *map,
                                        ZoctreeArray *old_leaves,
                                        ZoctreeArray *new_leaves,
                                        ZoctreeArray *shares);

// The cutoff of one radius for all.
ZoctreeCutoff zoctree_radius(double radius);

// Frees all the arrays of a list, and leaves them empty.
void zoctree_neighbor_list_free(ZoctreeNeighborList *list);

// For each point, the others within `cutoff`. A list past 8 GiB is refused.
ZoctreeStatus zoctree_point_tree_neighbor_list(const ZoctreePointTree *tree,
                                               ZoctreeCutoff cutoff,
                                               uint32_t flags,
                                               ZoctreeNeighborList *list);

// For each query, the points within `cutoff`.
ZoctreeStatus zoctree_point_tree_within_batch(const ZoctreePointTree *tree,
                                              ZoctreeTable queries,
                                              ZoctreeCutoff cutoff,
                                              uint32_t flags,
                                              ZoctreeNeighborList *list);

// The number (`i64`) of points within `cutoff` of each query.
ZoctreeStatus zoctree_point_tree_count_within_batch(const ZoctreePointTree *tree,
                                                    ZoctreeTable queries,
                                                    ZoctreeCutoff cutoff,
                                                    ZoctreeArray *counts);

// Each pair within `cutoff`, once, as a row of two `u32` with `i <= j`.
ZoctreeStatus zoctree_point_tree_pairs_within(const ZoctreePointTree *tree,
                                              ZoctreeCutoff cutoff,
                                              ZoctreeArray *pairs);

// The number of those pairs, with none stored.
ZoctreeStatus zoctree_point_tree_count_pairs(const ZoctreePointTree *tree,
                                             ZoctreeCutoff cutoff,
                                             uint64_t *count);

// The points in each box, with `offsets` and `indices` as in a `ZoctreeNeighborList`.
ZoctreeStatus zoctree_point_tree_in_box_batch(const ZoctreePointTree *tree,
                                              ZoctreeTable boxes,
                                              ZoctreeArray *offsets,
                                              ZoctreeArray *indices);

// The number (`i64`) of points in each box.
ZoctreeStatus zoctree_point_tree_count_in_box_batch(const ZoctreePointTree *tree,
                                                    ZoctreeTable boxes,
                                                    ZoctreeArray *counts);

// The indices (`u32`) of the points in a shape.
ZoctreeStatus zoctree_point_tree_in_shape(const ZoctreePointTree *tree,
                                          const ZoctreeShape *shape,
                                          ZoctreeArray *indices);

// Friends-of-friends: the cluster (`u32`) of each point, and the size (`u32`) of each cluster,
// largest first.
ZoctreeStatus zoctree_point_tree_clusters(const ZoctreePointTree *tree,
                                          double distance,
                                          ZoctreeArray *labels,
                                          ZoctreeArray *sizes);

// Makes a mesh. `triangles` holds three indices of vertices for each. With `surface_only`, its
// shape is the surface alone, as a sheet needs.
ZoctreeStatus zoctree_mesh_new(ZoctreeTable vertices,
                               const uint32_t *triangles,
                               size_t triangle_count,
                               bool surface_only,
                               ZoctreeMesh **mesh);

// Reads an STL, OBJ or PLY file.
ZoctreeStatus zoctree_mesh_read(ZoctreeText path, bool surface_only, ZoctreeMesh **mesh);

// Frees a mesh.
void zoctree_mesh_free(ZoctreeMesh *mesh);

// Makes a shape of the mesh, with no copy.
ZoctreeStatus zoctree_mesh_shape(const ZoctreeMesh *mesh, ZoctreeShape **shape);

// The vertices (`f64`) and the triangles (`u32`) as they were given, which is how queries number
// them.
ZoctreeStatus zoctree_mesh_arrays(const ZoctreeMesh *mesh,
                                  ZoctreeArray *vertices,
                                  ZoctreeArray *triangles);

// What was found in the mesh.
ZoctreeStatus zoctree_mesh_report(const ZoctreeMesh *mesh, ZoctreeMeshReport *report);

// For each point, the nearest point of the surface (`f64`), its distance (`f64`) and its triangle
// (`u32`).
ZoctreeStatus zoctree_mesh_nearest_batch(const ZoctreeMesh *mesh,
                                         ZoctreeTable points,
                                         ZoctreeArray *nearest,
                                         ZoctreeArray *distances,
                                         ZoctreeArray *triangles);

// The distance (`f64`) from each point to the surface, negative inside.
ZoctreeStatus zoctree_mesh_signed_distance_batch(const ZoctreeMesh *mesh,
                                                 ZoctreeTable points,
                                                 ZoctreeArray *distances);

// For each ray, the parameter (`f64`), the triangle (`u32`) and the outward normal (`f64`) of its
// first hit. A miss has infinity and `ZOCTREE_NONE`.
ZoctreeStatus zoctree_mesh_first_hit_batch(const ZoctreeMesh *mesh,
                                           ZoctreeRays rays,
                                           ZoctreeArray *t,
                                           ZoctreeArray *triangles,
                                           ZoctreeArray *normals);

// Builds the tree of `points`.
ZoctreeStatus zoctree_point_tree_new(ZoctreeTable points, ZoctreePointTree **tree);

// Builds the tree of `points` in a periodic box, which they need not be wrapped into.
//
// `cell` is one row of side lengths, with `INFINITY` for an open axis, or a row for each vector,
// with zeros for an open one. The nearest are counted once, at their nearest image; other queries
// report each image that matches.
ZoctreeStatus zoctree_point_tree_periodic(ZoctreeTable points,
                                          ZoctreeTable cell,
                                          ZoctreePointTree **tree);

// Replaces the points, whose number may change, in the same storage. Unless `cell` is null, it
// replaces the periodic box. A failure leaves the tree as it was.
ZoctreeStatus zoctree_point_tree_update(ZoctreePointTree *tree,
                                        ZoctreeTable points,
                                        const ZoctreeTable *cell);

// Frees a tree.
void zoctree_point_tree_free(ZoctreePointTree *tree);

// The indices of the points (`u32`) in Morton order, in which neighbors are close.
ZoctreeStatus zoctree_point_tree_order(const ZoctreePointTree *tree, ZoctreeArray *order);

// The point nearest to one query. With no points, it is `ZOCTREE_NONE` at infinity.
ZoctreeStatus zoctree_point_tree_nearest(const ZoctreePointTree *tree,
                                         ZoctreeVector query,
                                         ZoctreeNeighbor *nearest);

// The `k` points nearest to one query within `max_radius`, which may be infinite, nearest first.
// `neighbors` has room for `k`, and `count` says how many there are.
ZoctreeStatus zoctree_point_tree_k_nearest(const ZoctreePointTree *tree,
                                           ZoctreeVector query,
                                           size_t k,
                                           double max_radius,
                                           ZoctreeNeighbor *neighbors,
                                           size_t *count);

// Calls `visit`, on this thread, for each point within `radius` of one query. It must return
// normally. `context` is passed on, and may be null.
ZoctreeStatus zoctree_point_tree_for_each_within(const ZoctreePointTree *tree,
                                                 ZoctreeVector query,
                                                 double radius,
                                                 void (*visit)(ZoctreeNeighbor neighbor,
                                                               void *context),
                                                 void *context);

// A row of `distances` (real) and `indices` (`u32`) for each query, nearest first. `k` is cut to
// the number of points. A row that `max_radius` cuts short ends in infinity and `ZOCTREE_NONE`.
ZoctreeStatus zoctree_point_tree_k_nearest_batch(const ZoctreePointTree *tree,
                                                 ZoctreeTable queries,
                                                 size_t k,
                                                 double max_radius,
                                                 ZoctreeArray *distances,
                                                 ZoctreeArray *indices);

// The same for each stored point, among the others.
ZoctreeStatus zoctree_point_tree_k_nearest_others(const ZoctreePointTree *tree,
                                                  size_t k,
                                                  double max_radius,
                                                  ZoctreeArray *distances,
                                                  ZoctreeArray *indices);

// Builds the cells of `shape`. A tree of more than `max_nodes`, of 16 bytes each, is refused; 0
// stands for the default of 100 million.
ZoctreeStatus zoctree_region_build(const ZoctreeShape *shape,
                                   const ZoctreeGrid *grid,
                                   size_t max_nodes,
                                   ZoctreeRegion **region);

// Builds the region whose full cells hold a point.
ZoctreeStatus zoctree_region_from_points(ZoctreeTable points,
                                         const ZoctreeGrid *grid,
                                         ZoctreeRegion **region);

// Makes a copy, which shares its storage until one of the two changes.
ZoctreeStatus zoctree_region_clone(const ZoctreeRegion *region, ZoctreeRegion **copy);

// Frees a region.
void zoctree_region_free(ZoctreeRegion *region);

// Makes a shape of the region, for scenes and poses.
ZoctreeStatus zoctree_region_shape(const ZoctreeRegion *region, ZoctreeShape **shape);

// The region's grid.
ZoctreeStatus zoctree_region_grid(const ZoctreeRegion *region, ZoctreeGrid *grid);

// Whether two regions have the same grid and the same cells.
ZoctreeStatus zoctree_region_equal(const ZoctreeRegion *a, const ZoctreeRegion *b, bool *equal);

// Makes what is in either of two regions on one grid.
ZoctreeStatus zoctree_region_union(const ZoctreeRegion *a,
                                   const ZoctreeRegion *b,
                                   ZoctreeRegion **result);

// Makes what is in both.
ZoctreeStatus zoctree_region_intersection(const ZoctreeRegion *a,
                                          const ZoctreeRegion *b,
                                          ZoctreeRegion **result);

// Makes what is in `a` and not in `b`.
ZoctreeStatus zoctree_region_difference(const ZoctreeRegion *a,
                                        const ZoctreeRegion *b,
                                        ZoctreeRegion **result);

// Makes what is in just one of the two.
ZoctreeStatus zoctree_region_xor(const ZoctreeRegion *a,
                                 const ZoctreeRegion *b,
                                 ZoctreeRegion **result);

// Makes the rest of the grid.
ZoctreeStatus zoctree_region_complement(const ZoctreeRegion *region, ZoctreeRegion **result);

// Adds a shape, in place.
ZoctreeStatus zoctree_region_add(ZoctreeRegion *region, const ZoctreeShape *shape);

// Takes a shape away, in place.
ZoctreeStatus zoctree_region_carve(ZoctreeRegion *region, const ZoctreeShape *shape);

// Makes the region with its partial cells empty, which lies within the solid.
ZoctreeStatus zoctree_region_inner(const ZoctreeRegion *region, ZoctreeRegion **result);

// Makes the region with its partial cells full, which holds the solid.
ZoctreeStatus zoctree_region_outer(const ZoctreeRegion *region, ZoctreeRegion **result);

// Makes the region at a lower depth.
ZoctreeStatus zoctree_region_coarsen(const ZoctreeRegion *region,
                                     uint32_t depth,
                                     ZoctreeRegion **result);

// Makes the same solid on another grid. What lies outside that grid is lost.
ZoctreeStatus zoctree_region_resample(const ZoctreeRegion *region,
                                      const ZoctreeGrid *grid,
                                      ZoctreeRegion **result);

// Makes the same cells in another cube, which moves and scales the solid.
ZoctreeStatus zoctree_region_placed(const ZoctreeRegion *region,
                                    const ZoctreeGrid *grid,
                                    ZoctreeRegion **result);

// Makes all that is within `radius` of the solid, on a larger grid if it needs one.
ZoctreeStatus zoctree_region_grow(const ZoctreeRegion *region,
                                  double radius,
                                  ZoctreeRegion **result);

// Makes all that is at least `radius` from the outside.
ZoctreeStatus zoctree_region_shrink(const ZoctreeRegion *region,
                                    double radius,
                                    ZoctreeRegion **result);

// Whether `region` meets `other`, on any grid, once that is rotated and then translated. Either
// of those may be null.
ZoctreeStatus zoctree_region_collide(const ZoctreeRegion *region,
                                     const ZoctreeRegion *other,
                                     ZoctreeVector translation,
                                     ZoctreeRotation rotation,
                                     ZoctreeOverlap *overlap);

// The pairs of cells in such contact. A row (`f64`) is a box of `region`, then one of `other` as
// it was before it moved.
ZoctreeStatus zoctree_region_contacts(const ZoctreeRegion *region,
                                      const ZoctreeRegion *other,
                                      ZoctreeVector translation,
                                      ZoctreeRotation rotation,
                                      ZoctreeArray *cells);

// Whether the region meets a shape.
ZoctreeStatus zoctree_region_collide_shape(const ZoctreeRegion *region,
                                           const ZoctreeShape *shape,
                                           ZoctreeOverlap *overlap);

// The boxes (`f64`) of the cells in contact with a shape.
ZoctreeStatus zoctree_region_shape_contacts(const ZoctreeRegion *region,
                                            const ZoctreeShape *shape,
                                            ZoctreeArray *cells);

// For each point, in `f64`: the least and the most that its signed distance can be, the nearest
// point of the surface, and the direction out. Past `max_distance` they are infinite, NaN and 0.
ZoctreeStatus zoctree_region_proximity_batch(const ZoctreeRegion *region,
                                             ZoctreeTable points,
                                             double max_distance,
                                             ZoctreeArray *distances,
                                             ZoctreeArray *nearest,
                                             ZoctreeArray *directions);

// For each moving sphere: the part of the motion done at first contact, the point and the normal
// there (all `f64`), and the cell's state (`u8`). With no contact, `t` is infinite. One motion may
// serve all.
ZoctreeStatus zoctree_region_sweep_sphere_batch(const ZoctreeRegion *region,
                                                ZoctreeTable spheres,
                                                ZoctreeTable motions,
                                                ZoctreeArray *t,
                                                ZoctreeArray *points,
                                                ZoctreeArray *normals,
                                                ZoctreeArray *states);

// Finds the connected sets of the cells in `state`: full for the solid, or empty for the void.
ZoctreeStatus zoctree_region_components(const ZoctreeRegion *region,
                                        uint8_t state,
                                        uint32_t connectivity,
                                        ZoctreeComponents **components);

// Frees the components.
void zoctree_components_free(ZoctreeComponents *components);

// The volume (`f64`) and the box (`f64`) of each part, and for each axis whether it touches both
// of the grid's walls (`boolean`).
ZoctreeStatus zoctree_components_measure(const ZoctreeComponents *components,
                                         ZoctreeArray *volumes,
                                         ZoctreeArray *bounds,
                                         ZoctreeArray *spans);

// The label (`u32`) of the part at each point, or `ZOCTREE_NONE`.
ZoctreeStatus zoctree_components_label_batch(const ZoctreeComponents *components,
                                             ZoctreeTable points,
                                             ZoctreeArray *labels);

// Makes the region whose full cells are those of the parts with these labels.
ZoctreeStatus zoctree_components_region(const ZoctreeComponents *components,
                                        const uint32_t *labels,
                                        size_t count,
                                        ZoctreeRegion **region);

// The bounds between which the solid's volume certainly lies.
ZoctreeStatus zoctree_region_volume(const ZoctreeRegion *region, double *min, double *max);

// The numbers of full and of partial cells, counted at the finest level.
ZoctreeStatus zoctree_region_cell_counts(const ZoctreeRegion *region,
                                         uint64_t *full,
                                         uint64_t *partial);

// The box (`f64`), the level (`u8`) and the state (`u8`) of each merged leaf, depth first.
ZoctreeStatus zoctree_region_leaves(const ZoctreeRegion *region,
                                    ZoctreeArray *bounds,
                                    ZoctreeArray *levels,
                                    ZoctreeArray *states);

// The state of one point.
ZoctreeStatus zoctree_region_classify_point(const ZoctreeRegion *region,
                                            ZoctreeVector point,
                                            uint8_t *state);

// The state (`u8`) of each point.
ZoctreeStatus zoctree_region_classify_points(const ZoctreeRegion *region,
                                             ZoctreeTable points,
                                             ZoctreeArray *states);

// The state (`u8`) of each box.
ZoctreeStatus zoctree_region_classify_boxes(const ZoctreeRegion *region,
                                            ZoctreeTable boxes,
                                            ZoctreeArray *states);

// The state (`u8`) of each sphere.
ZoctreeStatus zoctree_region_classify_spheres(const ZoctreeRegion *region,
                                              ZoctreeTable spheres,
                                              ZoctreeArray *states);

// The least and the most volume (`f64`) of the solid in each box.
ZoctreeStatus zoctree_region_volume_in_box_batch(const ZoctreeRegion *region,
                                                 ZoctreeTable boxes,
                                                 ZoctreeArray *volumes);

// The least and the most volume (`f64`) of the solid in each sphere.
ZoctreeStatus zoctree_region_volume_in_sphere_batch(const ZoctreeRegion *region,
                                                    ZoctreeTable spheres,
                                                    ZoctreeArray *volumes);

// For each ray, the parameter (`f64`), the normal (`i8`) and the state (`u8`) of the first full or
// partial cell. From inside, the parameter and the normal are 0. A miss is empty, at infinity.
ZoctreeStatus zoctree_region_first_hit_batch(const ZoctreeRegion *region,
                                             ZoctreeRays rays,
                                             ZoctreeArray *t,
                                             ZoctreeArray *normals,
                                             ZoctreeArray *states);

// The parameters (`f64`) at which each ray enters and leaves the solid, with `offsets` as in a
// `ZoctreeNeighborList`.
ZoctreeStatus zoctree_region_intervals_batch(const ZoctreeRegion *region,
                                             ZoctreeRays rays,
                                             ZoctreeArray *offsets,
                                             ZoctreeArray *spans);

// Reads the points (`f64`) in a LAS, LAZ, PLY, `.npy` or text file, or the vertices of a mesh.
ZoctreeStatus zoctree_read_points(ZoctreeText path, uint32_t flags, ZoctreeArray *points);

// Reads the cells of a scene, a mesh, a cloud or a stored tree. The extension picks the format.
// A null `grid` stands for a stored tree's own, or else the cube around the input at depth 8.
ZoctreeStatus zoctree_region_read(ZoctreeText path,
                                  const ZoctreeGrid *grid,
                                  uint32_t flags,
                                  ZoctreeRegion **region);

// Writes a tree, a volume, a surface or a picture, by the extension. A failure loses no file.
// Partial cells take the state `partial` in `.df`, `.npy`, `.bt`, `.binvox` and surfaces.
ZoctreeStatus zoctree_region_write(const ZoctreeRegion *region, ZoctreeText path, uint8_t partial);

// Makes the region that depth-first text, such as `(BWWWWWWB`, spells on `grid`.
ZoctreeStatus zoctree_region_from_df(ZoctreeText text,
                                     const ZoctreeGrid *grid,
                                     ZoctreeRegion **region);

// Depth-first text (`u8`, the last of them zero). Partial leaves are `B`, or if `lossless`, `G`.
ZoctreeStatus zoctree_region_to_df(const ZoctreeRegion *region, bool lossless, ZoctreeArray *text);

// Makes the region of an array of states, with x running fastest. It starts at the origin of
// `grid`, and `size` holds its number of cells along each of the grid's axes.
ZoctreeStatus zoctree_region_from_dense(const uint8_t *states,
                                        const size_t *size,
                                        const ZoctreeGrid *grid,
                                        ZoctreeRegion **region);

// The state (`u8`) of every finest cell, with x running fastest.
ZoctreeStatus zoctree_region_to_dense(const ZoctreeRegion *region, ZoctreeArray *states);

// The vertices (`f64`) and the triangles (`u32`) of the closed surface of the full and partial
// cells, in 3D.
ZoctreeStatus zoctree_region_surface(const ZoctreeRegion *region,
                                     ZoctreeArray *vertices,
                                     ZoctreeArray *triangles);

// Makes the shape of nothing, for others to be added to.
ZoctreeStatus zoctree_shape_empty(size_t dimensions, ZoctreeShape **shape);

// Makes a ball, or a disk.
ZoctreeStatus zoctree_shape_sphere(size_t dimensions,
                                   ZoctreeVector center,
                                   double radius,
                                   ZoctreeShape **shape);

// Makes an axis-aligned box, or a rectangle.
ZoctreeStatus zoctree_shape_box(size_t dimensions,
                                ZoctreeVector min,
                                ZoctreeVector max,
                                ZoctreeShape **shape);

// Makes all on one side of a plane or a line. `normal` points out of the solid.
ZoctreeStatus zoctree_shape_half_space(size_t dimensions,
                                       ZoctreeVector point,
                                       ZoctreeVector normal,
                                       ZoctreeShape **shape);

// Makes a cylinder with flat ends. In 2D, it is a rectangle at any angle.
ZoctreeStatus zoctree_shape_cylinder(size_t dimensions,
                                     ZoctreeVector start,
                                     ZoctreeVector end,
                                     double radius,
                                     ZoctreeShape **shape);

// Makes all within `radius` of a segment.
ZoctreeStatus zoctree_shape_capsule(size_t dimensions,
                                    ZoctreeVector start,
                                    ZoctreeVector end,
                                    double radius,
                                    ZoctreeShape **shape);

// Makes a cone with `radius` at `start`, which a positive `end_radius` truncates.
ZoctreeStatus zoctree_shape_cone(size_t dimensions,
                                 ZoctreeVector start,
                                 ZoctreeVector end,
                                 double radius,
                                 double end_radius,
                                 ZoctreeShape **shape);

// Makes a ring around `axis`, in 3D.
ZoctreeStatus zoctree_shape_torus(ZoctreeVector center,
                                  ZoctreeVector axis,
                                  double major_radius,
                                  double minor_radius,
                                  ZoctreeShape **shape);

// Makes a polygon in 2D, convex or not, filled by the even-odd rule.
ZoctreeStatus zoctree_shape_polygon(ZoctreeTable vertices, ZoctreeShape **shape);

// Makes the solid where `distance` is at most 0, which lies between `min` and `max`.
//
// `distance` must change no faster than the point moves, and must return normally. Many threads
// call it at once. `context` is passed on, and may be null; it must outlive the shape, and each
// shape and solid that is made from it.
ZoctreeStatus zoctree_shape_sdf(size_t dimensions,
                                ZoctreeVector min,
                                ZoctreeVector max,
                                double (*distance)(const double *point, void *context),
                                void *context,
                                ZoctreeShape **shape);

// Reads a `.toml` scene, a mesh or a stored tree. `flags` are those of `zoctree_region_read`.
ZoctreeStatus zoctree_shape_read(ZoctreeText path, uint32_t flags, ZoctreeShape **shape);

// Applies `ZOCTREE_ADD`, `ZOCTREE_SUBTRACT` or `ZOCTREE_INTERSECT` to `shape`, in place.
ZoctreeStatus zoctree_shape_join(ZoctreeShape *shape,
                                 uint32_t operation,
                                 const ZoctreeShape *other);

// Makes `shape` scaled and rotated about the origin, then translated unless that is null.
ZoctreeStatus zoctree_shape_moved(const ZoctreeShape *shape,
                                  ZoctreeVector translation,
                                  ZoctreeRotation rotation,
                                  double scale,
                                  ZoctreeShape **moved);

// Two rows of `f64`: the lowest and the highest corner of a box that holds the solid.
ZoctreeStatus zoctree_shape_bounds(const ZoctreeShape *shape, ZoctreeArray *bounds);

// Frees a shape.
void zoctree_shape_free(ZoctreeShape *shape);

// Builds a solid, as `zoctree_region_build` builds a region.
ZoctreeStatus zoctree_solid_build(const ZoctreeShape *shape,
                                  const ZoctreeGrid *grid,
                                  size_t max_nodes,
                                  ZoctreeSolid **solid);

// Frees a solid.
void zoctree_solid_free(ZoctreeSolid *solid);

// Makes a region of the solid's cells, with no copy.
ZoctreeStatus zoctree_solid_region(const ZoctreeSolid *solid, ZoctreeRegion **region);

// Whether one point is in the shape, or on its surface, and in the grid.
ZoctreeStatus zoctree_solid_contains(const ZoctreeSolid *solid, ZoctreeVector point, bool *inside);

// The same (`boolean`) for each point.
ZoctreeStatus zoctree_solid_contains_batch(const ZoctreeSolid *solid,
                                           ZoctreeTable points,
                                           ZoctreeArray *inside);

// The box (`f64`) of each finest cell that is partial, and its solid fraction (`f64`), certainly
// within `tolerance`.
ZoctreeStatus zoctree_solid_cut_cells(const ZoctreeSolid *solid,
                                      double tolerance,
                                      ZoctreeArray *bounds,
                                      ZoctreeArray *fractions);

// Makes the region of the finest cells whose center is in the shape, as lattice codes want.
ZoctreeStatus zoctree_solid_sample_centers(const ZoctreeSolid *solid, ZoctreeRegion **region);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ZOCTREE_H */
