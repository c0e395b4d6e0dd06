//! A hot ring cools in an insulated box, on a balanced mesh that follows the heat.
//!
//! `cargo run --release --features io --example adaptive_mesh [FILE]` writes the mesh for ParaView,
//! by default to `target/adaptive_mesh.vtu`.

use std::error::Error;
use std::f64::consts::PI;
use std::fs::File;
use zoctree::{Connectivity, Grid, LeafMesh, Mark, Shape, State, Torus, io};

const DEPTH: u32 = 7;
const ROUNDS: usize = 10;
const STEPS_A_ROUND: usize = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("target/adaptive_mesh.vtu".into());
    let (major, minor) = (0.25, 0.08);
    let ring = Torus::new([0.5; 3], [0.0, 1.0, 2.0], major, minor);

    let mut mesh = LeafMesh::uniform(Grid::new([0.0; 3], 1.0, DEPTH)?, 3)?;
    mesh.refine(|leaf| leaf.level() < DEPTH && ring.classify(&leaf.bounds()) == State::Partial)?;
    mesh.balance(Connectivity::Corners)?;

    // The ring starts at temperature 1, so its heat is its volume.
    let mut temperatures = mesh.solid_fractions(&ring, 0.05)?;
    let (start, volume) = (heat(&mesh, &temperatures), 2.0 * PI * PI * major * minor * minor);
    println!("{} leaves hold heat {start:.6}; the ring's volume is {volume:.6}", mesh.len());
    assert!((start / volume - 1.0).abs() < 1e-3);
    let start_spread = spread(&mesh, &temperatures);

    // With diffusivity 1, this step is stable in the smallest leaves.
    let step = mesh.grid().cell_size().powi(2) / 8.0;
    for _ in 0..ROUNDS {
        for _ in 0..STEPS_A_ROUND {
            diffuse(&mesh, &mut temperatures, step)?;
        }
        let adapted = mesh.adapt(&marks(&mesh, &temperatures))?;
        let balanced = mesh.balance(Connectivity::Corners)?;
        temperatures = adapted.then(balanced).transfer(&temperatures)?;
    }

    // Diffusion keeps the heat, and widens its mean squared distance by six times the time.
    let kept = heat(&mesh, &temperatures) / start;
    let theory = 6.0 * step * (ROUNDS * STEPS_A_ROUND) as f64;
    let widening = (spread(&mesh, &temperatures) - start_spread) / theory;
    println!("{} leaves hold {kept:.12} of it, spread {widening:.3} times theory", mesh.len());
    assert!((kept - 1.0).abs() < 1e-10 && (widening - 1.0).abs() < 0.1);

    io::write_leaves_vtu(&mesh, &[("temperature", &temperatures)], File::create(&path)?)?;
    println!("Wrote {}", path.display());
    Ok(())
}

fn diffuse(mesh: &LeafMesh<3>, temperatures: &mut [f64], step: f64) -> zoctree::Result<()> {
    let mut inflows = vec![0.0; mesh.len()];
    mesh.add_fluxes(&mut inflows, |face| {
        let Some((below, above)) = face.below().zip(face.above()) else { return 0.0 };
        (temperatures[below] - temperatures[above]) * mesh.face_area(face) / mesh.face_spacing(face)
    })?;
    for leaf in mesh.leaves() {
        temperatures[leaf.index] += step * inflows[leaf.index] / leaf.volume();
    }
    Ok(())
}

/// Refines where the temperature jumps across a face, and coarsens where it is flat.
fn marks(mesh: &LeafMesh<3>, temperatures: &[f64]) -> Vec<Mark> {
    let mut jumps = vec![0.0_f64; mesh.len()];
    mesh.for_each_face(|face| {
        let Some((below, above)) = face.below().zip(face.above()) else { return };
        let jump = (temperatures[below] - temperatures[above]).abs();
        (jumps[below], jumps[above]) = (jumps[below].max(jump), jumps[above].max(jump));
    });
    let marks = mesh.leaves().map(|leaf| match jumps[leaf.index] {
        0.01.. if leaf.level() < DEPTH => Mark::Refine,
        ..0.002 if leaf.level() > 3 => Mark::Coarsen,
        _ => Mark::Keep,
    });
    marks.collect()
}

fn heat(mesh: &LeafMesh<3>, temperatures: &[f64]) -> f64 {
    mesh.leaves().map(|leaf| temperatures[leaf.index] * leaf.volume()).sum()
}

/// The heat's mean squared distance from the middle of the box.
fn spread(mesh: &LeafMesh<3>, temperatures: &[f64]) -> f64 {
    let moments = mesh.leaves().map(|leaf| {
        let squared: f64 = leaf.center().iter().map(|at| (at - 0.5).powi(2)).sum();
        squared * temperatures[leaf.index] * leaf.volume()
    });
    moments.sum::<f64>() / heat(mesh, temperatures)
}
