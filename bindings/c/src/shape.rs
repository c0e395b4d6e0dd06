use crate::array::{ZoctreeArray, deliver};
use crate::input::{ZoctreeRotation, ZoctreeTable, ZoctreeText, ZoctreeVector};
use crate::region::read_options;
use crate::status::{Failure, Outcome, ZoctreeStatus, guard, noted, required};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use zoctree_flat::{Operator, Pose, Primitive, Shape};

/// An operation on a shape: what is in it or in the other.
pub const ZOCTREE_ADD: u32 = 0;
/// An operation on a shape: what is in it and not in the other.
pub const ZOCTREE_SUBTRACT: u32 = 1;
/// An operation on a shape: what is in both.
pub const ZOCTREE_INTERSECT: u32 = 2;

/// A solid that a region can be built from: a formula, a mesh, a region, or a scene of those.
pub struct ZoctreeShape(pub Shape);

/// Makes the shape of nothing, for others to be added to.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_empty(
    dimensions: usize,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        shape.write(Box::new(ZoctreeShape(Shape::empty(dimensions)?)));
        Ok(())
    })
}

/// Makes a ball, or a disk.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_sphere(
    dimensions: usize,
    center: ZoctreeVector,
    radius: f64,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        shape.write(make(Primitive::Sphere { center: center.get("center", dimensions)?, radius })?);
        Ok(())
    })
}

/// Makes an axis-aligned box, or a rectangle.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_box(
    dimensions: usize,
    min: ZoctreeVector,
    max: ZoctreeVector,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        let (min, max) = (min.get("min", dimensions)?, max.get("max", dimensions)?);
        shape.write(make(Primitive::Box { min, max })?);
        Ok(())
    })
}

/// Makes all on one side of a plane or a line. `normal` points out of the solid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_half_space(
    dimensions: usize,
    point: ZoctreeVector,
    normal: ZoctreeVector,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        let (point, normal) = (point.get("point", dimensions)?, normal.get("normal", dimensions)?);
        shape.write(make(Primitive::HalfSpace { point, normal })?);
        Ok(())
    })
}

/// Makes a cylinder with flat ends. In 2D, it is a rectangle at any angle.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_cylinder(
    dimensions: usize,
    start: ZoctreeVector,
    end: ZoctreeVector,
    radius: f64,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        let (start, end) = (start.get("start", dimensions)?, end.get("end", dimensions)?);
        shape.write(make(Primitive::Cylinder { start, end, radius })?);
        Ok(())
    })
}

/// Makes all within `radius` of a segment.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_capsule(
    dimensions: usize,
    start: ZoctreeVector,
    end: ZoctreeVector,
    radius: f64,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        let (start, end) = (start.get("start", dimensions)?, end.get("end", dimensions)?);
        shape.write(make(Primitive::Capsule { start, end, radius })?);
        Ok(())
    })
}

/// Makes a cone with `radius` at `start`, which a positive `end_radius` truncates.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_cone(
    dimensions: usize,
    start: ZoctreeVector,
    end: ZoctreeVector,
    radius: f64,
    end_radius: f64,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        let (start, end) = (start.get("start", dimensions)?, end.get("end", dimensions)?);
        shape.write(make(Primitive::Cone { start, end, radius, end_radius })?);
        Ok(())
    })
}

/// Makes a ring around `axis`, in 3D.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_torus(
    center: ZoctreeVector,
    axis: ZoctreeVector,
    major_radius: f64,
    minor_radius: f64,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        let (center, axis) = (center.get("center", 3)?, axis.get("axis", 3)?);
        shape.write(make(Primitive::Torus { center, axis, major_radius, minor_radius })?);
        Ok(())
    })
}

/// Makes a polygon in 2D, convex or not, filled by the even-odd rule.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_polygon(
    vertices: ZoctreeTable,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        shape.write(make(Primitive::Polygon { vertices: vertices.get("vertices")? })?);
        Ok(())
    })
}

/// Makes the solid where `distance` is at most 0, which lies between `min` and `max`.
///
/// `distance` must change no faster than the point moves, and must return normally. Many threads
/// call it at once. `context` is passed on, and may be null; it must outlive the shape, and each
/// shape and solid that is made from it.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_sdf(
    dimensions: usize,
    min: ZoctreeVector,
    max: ZoctreeVector,
    distance: Option<extern "C" fn(point: *const f64, context: *mut c_void) -> f64>,
    context: *mut c_void,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        required!(distance);
        let (min, max) = (min.get("min", dimensions)?, max.get("max", dimensions)?);
        // A plain pointer may not pass between threads.
        let context = AtomicPtr::new(context);
        let distance =
            Box::new(move |point: &[f64]| distance(point.as_ptr(), context.load(Relaxed)));
        shape.write(make(Primitive::Sdf { min, max, distance })?);
        Ok(())
    })
}

/// Reads a `.toml` scene, a mesh or a stored tree. `flags` are those of `zoctree_region_read`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_read(
    path: ZoctreeText,
    flags: u32,
    shape: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape);
        let (read, _named_files) = noted(Shape::read(path.path()?, &read_options(flags)?)?);
        shape.write(Box::new(ZoctreeShape(read)));
        Ok(())
    })
}

/// Applies `ZOCTREE_ADD`, `ZOCTREE_SUBTRACT` or `ZOCTREE_INTERSECT` to `shape`, in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_shape_join(
    shape: *mut ZoctreeShape,
    operation: u32,
    other: *const ZoctreeShape,
) -> ZoctreeStatus {
    guard(|| {
        let operator = match operation {
            ZOCTREE_ADD => Operator::Add,
            ZOCTREE_SUBTRACT => Operator::Subtract,
            ZOCTREE_INTERSECT => Operator::Intersect,
            other => return Err(Failure::unknown("operation", other)),
        };
        // SAFETY: it is a handle. The two may be one, so this borrow ends before the next begins.
        let other = unsafe { other.as_ref() }.ok_or_else(|| Failure::null("other"))?.0.clone();
        // SAFETY: it is a handle that no other thread is using.
        let shape = unsafe { shape.as_mut() }.ok_or_else(|| Failure::null("shape"))?;
        shape.0.join(operator, &other)?;
        Ok(())
    })
}

/// Makes `shape` scaled and rotated about the origin, then translated unless that is null.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_moved(
    shape: Option<&ZoctreeShape>,
    translation: ZoctreeVector,
    rotation: ZoctreeRotation,
    scale: f64,
    moved: Option<&mut MaybeUninit<Box<ZoctreeShape>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape, moved);
        let pose = Pose { scale, ..rigid_pose(&translation, &rotation, shape.0.dimensions())? };
        moved.write(Box::new(ZoctreeShape(shape.0.moved(pose)?)));
        Ok(())
    })
}

/// Two rows of `f64`: the lowest and the highest corner of a box that holds the solid.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_bounds(
    shape: Option<&ZoctreeShape>,
    bounds: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(shape, bounds);
        deliver([bounds], [shape.0.bounds()]);
        Ok(())
    })
}

/// Frees a shape.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_shape_free(shape: Option<Box<ZoctreeShape>>) {
    drop(shape);
}

pub fn rigid_pose<'a>(
    translation: &'a ZoctreeVector,
    rotation: &'a ZoctreeRotation,
    dimensions: usize,
) -> Outcome<Pose<'a>> {
    let translation = translation.optional("translation", dimensions)?;
    Ok(Pose { scale: 1.0, rotation: rotation.get(dimensions)?, translation })
}

fn make(primitive: Primitive) -> Outcome<Box<ZoctreeShape>> {
    Ok(Box::new(ZoctreeShape(Shape::new(primitive)?)))
}
