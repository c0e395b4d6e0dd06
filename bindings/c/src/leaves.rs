use crate::array::{ZoctreeArray, deliver, deliver_rows};
use crate::constants::connectivity_of;
use crate::grid::ZoctreeGrid;
use crate::input::{ZoctreeTable, ZoctreeText, flags, slice};
use crate::region::ZoctreeRegion;
use crate::shape::ZoctreeShape;
use crate::status::{Outcome, ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::{LeafMap, LeafMesh};

/// Cells of mixed sizes that tile a grid, numbered in Morton order for your own arrays. The grid's
/// depth is the finest level that a leaf may have. A change that fails leaves the mesh as it was.
pub struct ZoctreeLeafMesh(LeafMesh);

/// How the leaves of a mesh before a change overlap those after it.
pub struct ZoctreeLeafMap(LeafMap);

/// The faces of a mesh, a row for each. A face is the whole face of the smaller of its leaves.
#[repr(C)]
#[derive(Default)]
pub struct ZoctreeFaces {
    /// `u32`: the leaf below and the leaf above. Beyond a wall is `ZOCTREE_NONE`.
    leaves: ZoctreeArray,
    /// `u8`: the axis that it is perpendicular to.
    axes: ZoctreeArray,
    /// `f64`.
    areas: ZoctreeArray,
    /// `f64`: the distance along the axis between the leaves' centers, or from one to the wall.
    spacings: ZoctreeArray,
    /// `boolean`: whether its leaves differ in size.
    hanging: ZoctreeArray,
    /// `boolean`: whether it joins the two ends of a periodic axis.
    periodic: ZoctreeArray,
}

/// Frees all the arrays of the faces, and leaves them empty.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_faces_free(faces: Option<&mut ZoctreeFaces>) {
    drop(faces.map(std::mem::take));
}

/// Makes the mesh of all cells of one level. Bit `a` of `periodic` joins the ends of axis `a`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_uniform(
    grid: Option<&ZoctreeGrid>,
    level: u32,
    periodic: u32,
    mesh: Option<&mut MaybeUninit<Box<ZoctreeLeafMesh>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(grid, mesh);
        let grid = grid.get()?;
        let made = LeafMesh::uniform(&grid, level, Some(&axes(periodic, grid.origin().len())?))?;
        mesh.write(Box::new(ZoctreeLeafMesh(made)));
        Ok(())
    })
}

/// Makes the mesh of a region's leaves, empty ones too.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_from_region(
    region: Option<&ZoctreeRegion>,
    periodic: u32,
    mesh: Option<&mut MaybeUninit<Box<ZoctreeLeafMesh>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(region, mesh);
        let made = LeafMesh::from_region(&region.0, Some(&axes(periodic, region.0.dimensions())?))?;
        mesh.write(Box::new(ZoctreeLeafMesh(made)));
        Ok(())
    })
}

/// Frees a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_free(mesh: Option<Box<ZoctreeLeafMesh>>) {
    drop(mesh);
}

/// The number of leaves.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_len(
    mesh: Option<&ZoctreeLeafMesh>,
    count: Option<&mut MaybeUninit<usize>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, count);
        count.write(mesh.0.count());
        Ok(())
    })
}

/// The box (`f64`) and the level (`u8`) of each leaf.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_leaves(
    mesh: Option<&ZoctreeLeafMesh>,
    bounds: Option<&mut MaybeUninit<ZoctreeArray>>,
    levels: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, bounds, levels);
        deliver([bounds, levels], [mesh.0.bounds(), mesh.0.levels()]);
        Ok(())
    })
}

/// Divides each leaf whose mark is positive, and merges each full set of siblings whose marks are
/// all negative. `map` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_leaf_mesh_adapt(
    mesh: Option<&mut ZoctreeLeafMesh>,
    marks: *const i8,
    count: usize,
    map: Option<&mut MaybeUninit<Box<ZoctreeLeafMap>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh);
        // SAFETY: C gives `count` marks.
        offer(map, mesh.0.adapt(unsafe { slice("marks", marks, count) }?)?);
        Ok(())
    })
}

/// Divides as few leaves as it takes for those that touch to be within one level. `map` may be
/// null.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_balance(
    mesh: Option<&mut ZoctreeLeafMesh>,
    connectivity: u32,
    map: Option<&mut MaybeUninit<Box<ZoctreeLeafMap>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh);
        offer(map, mesh.0.balance(connectivity_of(connectivity)?)?);
        Ok(())
    })
}

/// Each face once.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_faces(
    mesh: Option<&ZoctreeLeafMesh>,
    faces: Option<&mut MaybeUninit<ZoctreeFaces>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, faces);
        let [leaves, axes, areas, spacings, hanging, periodic] = mesh.0.faces()?.map(Into::into);
        faces.write(ZoctreeFaces { leaves, axes, areas, spacings, hanging, periodic });
        Ok(())
    })
}

/// The leaves that touch each leaf, with `offsets` and `indices` as in a `ZoctreeNeighborList`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_neighbor_list(
    mesh: Option<&ZoctreeLeafMesh>,
    connectivity: u32,
    offsets: Option<&mut MaybeUninit<ZoctreeArray>>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, offsets, indices);
        deliver_rows([offsets, indices], mesh.0.neighbor_list(connectivity_of(connectivity)?)?);
        Ok(())
    })
}

/// The leaf (`u32`) at each point, or `ZOCTREE_NONE` outside the grid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_locate_batch(
    mesh: Option<&ZoctreeLeafMesh>,
    points: ZoctreeTable,
    leaves: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, leaves);
        deliver([leaves], [mesh.0.locate(points.get("points")?)?]);
        Ok(())
    })
}

/// The share (`f64`) of each leaf that lies in `shape`, certainly within `tolerance`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_mesh_solid_fractions(
    mesh: Option<&ZoctreeLeafMesh>,
    shape: Option<&ZoctreeShape>,
    tolerance: f64,
    fractions: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh, shape, fractions);
        deliver([fractions], [mesh.0.solid_fractions(&shape.0, tolerance)?]);
        Ok(())
    })
}

/// Writes the mesh for ParaView, with `count` named tables of a value for each leaf.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_leaf_mesh_write_vtu(
    mesh: Option<&ZoctreeLeafMesh>,
    path: ZoctreeText,
    names: *const ZoctreeText,
    values: *const ZoctreeTable,
    count: usize,
) -> ZoctreeStatus {
    guard(|| {
        required!(mesh);
        // SAFETY: C gives `count` names and `count` tables.
        let (names, values) =
            unsafe { (slice("names", names, count)?, slice("values", values, count)?) };
        let named =
            names.iter().zip(values).map(|(name, it)| Ok((name.get("names")?, it.get("values")?)));
        mesh.0.write_vtu(path.path()?, &named.collect::<Outcome<Vec<_>>>()?)?;
        Ok(())
    })
}

/// Frees a map.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_map_free(map: Option<Box<ZoctreeLeafMap>>) {
    drop(map);
}

/// Makes the map from before one change to after a later one, so that values move only once.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_map_then(
    map: Option<&ZoctreeLeafMap>,
    later: Option<&ZoctreeLeafMap>,
    both: Option<&mut MaybeUninit<Box<ZoctreeLeafMap>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(map, later, both);
        both.write(Box::new(ZoctreeLeafMap(map.0.then(&later.0)?)));
        Ok(())
    })
}

/// Carries a value for each old leaf to the new ones, in its own type. Children copy it and a
/// parent takes the mean, so the integral of a density is kept.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_map_transfer(
    map: Option<&ZoctreeLeafMap>,
    values: ZoctreeTable,
    moved: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(map, moved);
        deliver([moved], [map.0.transfer(values.get("values")?)?]);
        Ok(())
    })
}

/// Each old and new leaf (`u32`) that overlap, and the share (`f64`) of the new one that they have
/// in common.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_leaf_map_overlaps(
    map: Option<&ZoctreeLeafMap>,
    old_leaves: Option<&mut MaybeUninit<ZoctreeArray>>,
    new_leaves: Option<&mut MaybeUninit<ZoctreeArray>>,
    shares: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(map, old_leaves, new_leaves, shares);
        deliver([old_leaves, new_leaves, shares], map.0.overlaps());
        Ok(())
    })
}

fn offer(output: Option<&mut MaybeUninit<Box<ZoctreeLeafMap>>>, map: LeafMap) {
    if let Some(output) = output {
        output.write(Box::new(ZoctreeLeafMap(map)));
    }
}

fn axes(periodic: u32, dimensions: usize) -> Outcome<Vec<bool>> {
    Ok(match dimensions {
        2 => flags("periodic", periodic, [1, 2])?.to_vec(),
        _ => flags("periodic", periodic, [1, 2, 4])?.to_vec(),
    })
}
