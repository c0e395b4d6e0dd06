//! A Lennard-Jones crystal melts in a periodic box. A `VerletList` keeps the neighbors.
//!
//! `cargo run --release --features io --example molecular_dynamics [FILE]` draws the atoms at the
//! end, by default to `target/molecular_dynamics.png`.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use std::array::from_fn;
use std::error::Error;
use std::fs::File;
use zoctree::{Grid, Octree, PeriodicBox, Scene, Sphere, VerletList, io::Picture};

type Vector = [f64; 3];

// Reduced units: an atom's diameter, its mass and the depth of the well are 1.
const CELLS: usize = 10;
const ATOMS: usize = 4 * CELLS.pow(3);
const DENSITY: f64 = 0.8442;
const CUTOFF: f64 = 2.5;
const SKIN: f64 = 0.3;
const STEP: f64 = 0.004;
const STEPS: usize = 500;

#[derive(Clone, Copy, Default)]
struct Load {
    force: Vector,
    energy: f64,
}

/// The energy of a pair, and its slope.
fn lennard_jones(distance: f64) -> (f64, f64) {
    let sixth = distance.powi(-6);
    (4.0 * sixth * (sixth - 1.0), 24.0 * sixth * (1.0 - 2.0 * sixth) / distance)
}

fn find_loads(list: &VerletList<f64, 3>, loads: &mut [Load]) -> zoctree::Result<()> {
    // Shifted so that both energy and force end at zero.
    let (end_energy, end_slope) = lennard_jones(CUTOFF);
    list.for_each_neighborhood(loads, |_, load, pairs| {
        *load = Load::default();
        for pair in pairs {
            let (energy, slope) = lennard_jones(pair.distance);
            let pull = (slope - end_slope) / pair.distance;
            load.force = from_fn(|axis| load.force[axis] + pull * pair.vector[axis]);
            load.energy += (energy - end_energy - end_slope * (pair.distance - CUTOFF)) / 2.0;
        }
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("target/molecular_dynamics.png".into());
    let side = (ATOMS as f64 / DENSITY).cbrt();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut positions: Vec<Vector> = (0..ATOMS).map(|i| site(i).map(|at| at * side)).collect();
    let mut velocities: Vec<Vector> =
        (0..ATOMS).map(|_| from_fn(|_| random.random_range(-2.5..2.5))).collect();

    let mut list = VerletList::new(&positions, CUTOFF, SKIN, Some(PeriodicBox::new([side; 3])?))?;
    let mut loads = vec![Load::default(); ATOMS];
    find_loads(&list, &mut loads)?;
    let (start, mut drift, mut rebuilds) = (energy(&velocities, &loads), 0.0_f64, 0);
    for _ in 0..STEPS {
        kick(&mut velocities, &loads);
        for (position, velocity) in positions.iter_mut().zip(&velocities) {
            *position = from_fn(|axis| (position[axis] + STEP * velocity[axis]).rem_euclid(side));
        }
        rebuilds += usize::from(list.update(&positions)?);
        find_loads(&list, &mut loads)?;
        kick(&mut velocities, &loads);
        drift = drift.max((energy(&velocities, &loads) / start - 1.0).abs());
    }
    println!("{ATOMS} atoms, {STEPS} steps, {rebuilds} rebuilds of the list");
    println!("Energy strayed by at most {:.3}%", 100.0 * drift);
    assert!(drift < 0.002);

    let atoms = positions.iter().fold(Scene::new(), |all, &at| all.add(Sphere::new(at, 0.45)));
    let liquid = Octree::build(&atoms, Grid::new([-0.5; 3], side + 1.0, 8)?)?.outer();
    Picture::default().write_png(&liquid, File::create(&path)?, &|_, _| ())?;
    println!("Wrote {}", path.display());
    Ok(())
}

/// A site of the face-centered cubic lattice in the unit cube.
fn site(atom: usize) -> Vector {
    let cell = [1, CELLS, CELLS * CELLS].map(|stride| atom / 4 / stride % CELLS);
    let half_step = |axis| atom % 4 != 3 && atom % 4 != axis;
    from_fn(|axis| (cell[axis] as f64 + if half_step(axis) { 0.5 } else { 0.0 }) / CELLS as f64)
}

fn kick(velocities: &mut [Vector], loads: &[Load]) {
    for (velocity, load) in velocities.iter_mut().zip(loads) {
        *velocity = from_fn(|axis| velocity[axis] + STEP / 2.0 * load.force[axis]);
    }
}

fn energy(velocities: &[Vector], loads: &[Load]) -> f64 {
    let kinetic: f64 = velocities.as_flattened().iter().map(|part| part * part / 2.0).sum();
    kinetic + loads.iter().map(|load| load.energy).sum::<f64>()
}
