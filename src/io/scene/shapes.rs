//! The shapes of a scene file, and their keys.

use super::fields::{Fields, Value};
use crate::io::Result;
use crate::{Aabb, Capsule, Cone, Cylinder, HalfSpace, Polygon, Pose, Scene, Shape, Sphere, Torus};

const COMMON_KEYS: &[&str] = &["type", "op", "translate", "rotate", "scale"];

/// Each type with its own keys.
const TYPES: [(&str, &[&str]); 11] = [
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
    ("group", &["shape"]),
];

/// What differs between two dimensions and three.
pub(super) struct Space<const D: usize> {
    pub rotation: fn(Value) -> Result<Pose<D>>,
    /// The type that only this dimension has, and its reader.
    own_type: &'static str,
    own_shape: fn(&Fields) -> Result<Scene<D>>,
}

pub(super) const PLANE: Space<2> = Space {
    rotation: |value| value.check(Pose::rotation_2d(radians(value.number()?))),
    own_type: "polygon",
    own_shape: |fields| {
        let vertices = fields.required("vertices")?.elements("a list of [x, y]")?;
        Ok(Polygon::new(&vertices.map(Value::vector).collect::<Result<Vec<_>>>()?).into_scene())
    },
};

pub(super) const SPACE: Space<3> = Space {
    rotation: |value| {
        let [x, y, z, degrees] = value.numbers("an axis and an angle, [x, y, z, degrees]")?;
        value.check(Pose::rotation([x, y, z], radians(degrees)))
    },
    own_type: "torus",
    own_shape: |fields| {
        let axis = fields.optional("axis").map_or(Ok([0.0, 0.0, 1.0]), Value::vector)?;
        let (major, minor) = (fields.length("major_radius")?, fields.length("minor_radius")?);
        Ok(Torus::new(fields.vector("center")?, axis, major, minor).into_scene())
    },
};

/// Whole turns go first, so that any multiple of 90 degrees stays exact.
fn radians(degrees: f64) -> f64 {
    (degrees % 360.0).to_radians()
}

/// The shape before it is moved.
pub(super) fn shape<const D: usize>(fields: &Fields, space: &Space<D>) -> Result<Scene<D>> {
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
        "group" => super::group(fields, space)?,
        _ if name == space.own_type => (space.own_shape)(fields)?,
        _ => return Err(fields.error(format!("a {D}D scene cannot have a {name}"))),
    })
}
