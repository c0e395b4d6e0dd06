//! The shapes of a scene file, and their keys.

use super::Files;
use super::fields::{Fields, Value};
use crate::io::error::quoted;
use crate::io::{Result, read_mesh};
use crate::{Aabb, Capsule, Cone, Cylinder, HalfSpace, Polygon, Pose, Scene, Shape, Sphere, Torus};

const COMMON_KEYS: &[&str] = &["type", "op", "translate", "rotate", "scale"];

/// Each type with its own keys.
const TYPES: [(&str, &[&str]); 12] = [
    ("sphere", &["center", "radius"]),
    ("circle", &["center", "radius"]),
    ("box", &["min", "max"]),
    ("rectangle", &["min", "max"]),
    ("half-space", &["point", "normal"]),
    ("cylinder", &["start", "end", "radius"]),
    ("capsule", &["start", "end", "radius"]),
    ("cone", &["start", "end", "radius", "end_radius"]),
    ("torus", &["center", "axis", "major_radius", "minor_radius"]),
    ("polygon", &["vertices"]),
    ("mesh", &["file"]),
    ("group", &["shape"]),
];

/// What differs between two dimensions and three.
pub(super) struct Space<const D: usize> {
    pub rotation: fn(Value) -> Result<Pose<D>>,
    /// The types that only this dimension has.
    own_types: &'static [(&'static str, Reader<D>)],
}

type Reader<const D: usize> = fn(&Fields, &mut Files) -> Result<Scene<D>>;

pub(super) const PLANE: Space<2> = Space {
    rotation: |value| value.check(Pose::rotation_2d(radians(value.number()?))),
    own_types: &[("polygon", polygon)],
};

pub(super) const SPACE: Space<3> = Space {
    rotation: |value| {
        let [x, y, z, degrees] = value.numbers("an axis and an angle, [x, y, z, degrees]")?;
        value.check(Pose::rotation([x, y, z], radians(degrees)))
    },
    own_types: &[("torus", torus), ("mesh", mesh)],
};

fn polygon(fields: &Fields, _: &mut Files) -> Result<Scene<2>> {
    let vertices = fields.required("vertices")?.elements("a list of [x, y]")?;
    Ok(Polygon::new(&vertices.map(Value::vector).collect::<Result<Vec<_>>>()?).into_scene())
}

fn torus(fields: &Fields, _: &mut Files) -> Result<Scene<3>> {
    let axis = fields.optional("axis").map_or(Ok([0.0, 0.0, 1.0]), Value::vector)?;
    let (major, minor) = (fields.length("major_radius")?, fields.length("minor_radius")?);
    Ok(Torus::new(fields.vector("center")?, axis, major, minor).into_scene())
}

fn mesh(fields: &Fields, files: &mut Files) -> Result<Scene<3>> {
    let value = fields.required("file")?;
    let name = value.string("the path of a mesh, in quotes")?;
    let path = files.folder.join(name);
    let (raw, mut notes) = value.check(read_mesh(&path, files.options))?;
    files.named.push(path);
    if raw.triangles.is_empty() && !raw.vertices.is_empty() {
        return Err(fields.error(format!("{} holds points, but no faces", quoted(name))));
    }
    let mesh = value.check(raw.to_shape(files.options, &mut notes))?;
    files.notes.extend(notes.iter().map(|note| format!("{name}: {note}")));
    Ok(mesh.into_scene())
}

/// Whole turns go first, so that any multiple of 90 degrees stays exact.
fn radians(degrees: f64) -> f64 {
    (degrees % 360.0).to_radians()
}

/// The shape before it is moved.
pub(super) fn shape<const D: usize>(
    fields: &Fields,
    space: &Space<D>,
    files: &mut Files,
) -> Result<Scene<D>> {
    let names = TYPES.map(|(name, _)| name);
    let chosen = fields.choice("type", &names)?;
    let Some((name, keys)) = TYPES.into_iter().find(|&(name, _)| Some(name) == chosen) else {
        return Err(fields.error(format!("the shape needs `type`: one of {}", names.join(", "))));
    };
    fields.allow(name, &[keys, COMMON_KEYS])?;
    let vector = |key| fields.vector::<D>(key);
    let radius = || fields.length("radius");
    Ok(match name {
        "sphere" | "circle" => Sphere::new(vector("center")?, radius()?).into_scene(),
        "box" | "rectangle" => Aabb::new(vector("min")?, vector("max")?).into_scene(),
        "half-space" => HalfSpace::new(vector("point")?, vector("normal")?).into_scene(),
        "cylinder" => Cylinder::new(vector("start")?, vector("end")?, radius()?).into_scene(),
        "capsule" => Capsule::new(vector("start")?, vector("end")?, radius()?).into_scene(),
        "cone" => {
            let end_radius = fields.optional("end_radius").map_or(Ok(0.0), Value::length)?;
            Cone::truncated(vector("start")?, vector("end")?, radius()?, end_radius).into_scene()
        }
        "group" => super::group(fields, space, files)?,
        _ => match space.own_types.iter().find(|&&(own, _)| own == name) {
            Some((_, read)) => read(fields, files)?,
            None => return Err(fields.error(format!("a {D}D scene cannot have a {name}"))),
        },
    })
}
