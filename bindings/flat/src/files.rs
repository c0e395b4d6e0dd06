//! Paths, with the operating system's errors kept apart from those of a file's content.

use crate::kinds::{Dim, each};
use crate::threads::on_pool;
use crate::{Array, Error, ReadOptions, Result};
use atomic_write_file::AtomicWriteFile;
use std::fs::File;
use std::path::Path;
use zoctree::io::{self, Content, Model};

/// A value, with sentences for the user on what was skipped, assumed or changed.
pub type Noted<V> = (V, Vec<String>);

/// The points in a file, or the vertices of a mesh.
pub fn read_points(path: &Path, options: &ReadOptions) -> Result<Noted<Array>> {
    let mut options = options.clone();
    options.points_only = true;
    let (model, notes) = on_pool(|| read(path, &options))?;
    each!(model, model => match model {
        Model::Points(points) => Ok((points.into(), notes)),
        _ => unreachable!("only points were asked for"),
    })
}

pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Noted<Dim<Model<2>, Model<3>>>> {
    let loaded = load(path, options)?;
    Ok((model_of(loaded.content), loaded.notes))
}

pub(crate) fn load(path: &Path, options: &ReadOptions) -> Result<io::Loaded> {
    check_readable(path)?;
    Ok(io::read(path, options)?)
}

pub(crate) fn model_of(content: Content) -> Dim<Model<2>, Model<3>> {
    match content {
        Content::Plane(model) => Dim::Plane(model),
        Content::Space(model) => Dim::Space(model),
    }
}

pub(crate) fn check_readable(path: &Path) -> Result<()> {
    File::open(path).map(drop).map_err(|error| failed("read", path, error))
}

/// Replaces the file, or the one that it links to, only once `write` has succeeded.
pub(crate) fn replace<R>(
    path: &Path,
    write: impl FnOnce(&mut AtomicWriteFile) -> Result<R>,
) -> Result<R> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut file = AtomicWriteFile::open(target).map_err(|error| failed("write", path, error))?;
    let result = write(&mut file)?;
    file.commit().map_err(|error| failed("write", path, error))?;
    Ok(result)
}

fn failed(action: &str, path: &Path, error: std::io::Error) -> Error {
    std::io::Error::new(error.kind(), format!("cannot {action} {}: {error}", path.display())).into()
}
