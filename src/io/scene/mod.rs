//! Scenes in TOML.

mod fields;
mod shapes;

use super::{Content, Error, Model, ReadOptions, Result};
use crate::{Pose, Scene, Shape};
use fields::{Fields, Value};
use shapes::{PLANE, SPACE, Space};
use std::path::{Path, PathBuf};
use toml::de::DeTable;

/// What a scene needs to read the files that it names.
struct Files<'a> {
    folder: &'a Path,
    options: &'a ReadOptions,
    notes: &'a mut Vec<String>,
    named: &'a mut Vec<PathBuf>,
}

pub(super) fn read(
    text: &str,
    path: &Path,
    options: &ReadOptions,
    notes: &mut Vec<String>,
    named: &mut Vec<PathBuf>,
) -> Result<Content> {
    let document = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
    if document.get_ref().is_empty() {
        notes.push("it holds no shapes".to_owned());
    }
    let root = Fields::new(text, document.get_ref(), 0);
    let files = &mut Files { folder: path.parent().unwrap_or(path), options, notes, named };
    match dimensions(document.get_ref()).unwrap_or(options.dimensions_of_nothing()) {
        2 => Ok(Content::Plane(Model::Scene(scene(root, &PLANE, files)?))),
        _ => Ok(Content::Space(Model::Scene(scene(root, &SPACE, files)?))),
    }
}

fn syntax_error(text: &str, error: &toml::de::Error) -> Error {
    let Some(span) = error.span() else { return Error::new(error.message()) };
    let start =
        text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = super::error::quoted(text[start..].lines().next().unwrap_or_default().trim());
    Error::at(text, span.start, format!("{line} is not valid TOML: {}", error.message()))
}

/// The length of the first position in the scene.
fn dimensions(group: &DeTable) -> Option<usize> {
    let shapes = group.get("shape")?.get_ref().as_array()?;
    shapes.iter().filter_map(|shape| shape.get_ref().as_table()).find_map(|shape| {
        let length = |key: &str| Some(shape.get(key)?.get_ref().as_array()?.len());
        let position = ["center", "min", "point", "start"].into_iter().find_map(length);
        let by_type = length("vertices").map(|_| 2).or(shape.get("file").map(|_| 3));
        position.or(by_type).or_else(|| dimensions(shape))
    })
}

fn scene<const D: usize>(root: Fields, space: &Space<D>, files: &mut Files) -> Result<Scene<D>> {
    root.allow("a scene", &[&["shape"]])?;
    group(&root, space, files)
}

/// The TOML parser refuses deep nesting, which bounds this recursion.
fn group<const D: usize>(fields: &Fields, space: &Space<D>, files: &mut Files) -> Result<Scene<D>> {
    let mut scene = Scene::new();
    for (index, member) in fields.tables("shape")?.into_iter().enumerate() {
        let shape = member_shape(&member, space, files)?;
        scene = match member.choice("op", &["add", "subtract", "intersect"])?.unwrap_or("add") {
            "add" => scene.add(shape),
            op if index == 0 => {
                return Err(
                    member.error(format!("the first shape cannot {op}: nothing is there yet"))
                );
            }
            "subtract" => scene.subtract(shape),
            _ => scene.intersect(shape),
        };
    }
    Ok(scene)
}

fn member_shape<const D: usize>(
    fields: &Fields,
    space: &Space<D>,
    files: &mut Files,
) -> Result<Scene<D>> {
    let mut shape = shapes::shape(fields, space, files)?;
    shape.check().map_err(|error| fields.error(error))?;
    if let Some(pose) = pose(fields, space)? {
        shape = shape.moved(&pose);
        shape.check().map_err(|error| fields.error(format!("once moved, {error}")))?;
    }
    Ok(shape)
}

/// Scale, then rotation, then translation, whatever their order in the file.
fn pose<const D: usize>(fields: &Fields, space: &Space<D>) -> Result<Option<Pose<D>>> {
    let scale = |value: Value| value.check(Pose::scaling(value.number()?));
    let translate = |value: Value| value.check(Pose::translation(value.vector()?));
    let steps = [
        fields.optional("scale").map(scale).transpose()?,
        fields.optional("rotate").map(space.rotation).transpose()?,
        fields.optional("translate").map(translate).transpose()?,
    ];
    Ok(steps.into_iter().flatten().reduce(|pose, next| pose.then(&next)))
}
