//! Two star clusters collide, with Barnes-Hut gravity.
//!
//! `cargo run --release --features io --example nbody [FILE]` draws the end, by default to `target/nbody.png`.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use std::array::from_fn;
use std::error::Error;
use std::f64::consts::TAU;
use std::fs::File;
use zoctree::{Grid, PointTree, Quadtree, io::Picture};

type Vector = [f64; 3];

// The total mass and the constant of gravity are 1.
const STARS: usize = 20_000;
const SOFTENING: f64 = 0.1;
const STEP: f64 = 0.02;
const STEPS: usize = 200;

#[derive(Clone, Copy)]
struct Mass {
    mass: f64,
    center: Vector,
}

fn merge(parts: &[Mass]) -> Mass {
    let mass: f64 = parts.iter().map(|part| part.mass).sum();
    let moment = |axis| parts.iter().map(|part| part.mass * part.center[axis]).sum::<f64>();
    Mass { mass, center: from_fn(|axis: usize| moment(axis) / mass) }
}

/// The acceleration and the potential that `source` gives a star.
fn pull(at: Vector, source: &Mass) -> [f64; 4] {
    let [x, y, z] = from_fn(|axis| source.center[axis] - at[axis]);
    let inverse = 1.0 / (x * x + y * y + z * z + SOFTENING * SOFTENING).sqrt();
    let strength = source.mass * inverse * inverse * inverse;
    [strength * x, strength * y, strength * z, -source.mass * inverse]
}

fn star(center: Vector) -> Mass {
    Mass { mass: 1.0 / STARS as f64, center }
}

/// All of Barnes-Hut.
fn gravity(positions: &[Vector], angle: f64) -> zoctree::Result<Vec<[f64; 4]>> {
    let masses = PointTree::new(positions)?.fold(|i| star(positions[i]), merge)?;
    Ok(masses.sum(
        |group, subtree, mass| subtree.extent() > angle * group.distance_to(mass.center),
        |_, at, source| pull(at, source),
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("target/nbody.png".into());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut positions, mut velocities): (Vec<_>, Vec<_>) =
        (0..STARS).map(|i| cluster_star(&mut random, if i % 2 == 0 { 1.0 } else { -1.0 })).unzip();

    let (rough, exact) = (median_error(&positions, 0.5)?, median_error(&positions, 0.0)?);
    println!("Median force error: {:.3}% at angle 0.5, {exact:.0e} at 0", 100.0 * rough);
    assert!(rough < 0.005 && exact < 1e-13);

    let mut fields = gravity(&positions, 0.5)?;
    let start = energy(&velocities, &fields);
    for _ in 0..STEPS {
        kick(&mut velocities, &fields);
        for (position, velocity) in positions.iter_mut().zip(&velocities) {
            *position = from_fn(|axis| position[axis] + STEP * velocity[axis]);
        }
        fields = gravity(&positions, 0.5)?;
        kick(&mut velocities, &fields);
    }
    let drift = (energy(&velocities, &fields) / start - 1.0).abs();
    println!("Energy changed by {:.3}% in {STEPS} steps", 100.0 * drift);
    assert!(drift < 0.005);

    let grid = Grid::new([-3.0; 2], 6.0, 9)?;
    let seen = positions.iter().map(|&[x, y, _]| [x, y]).filter(|&at| grid.bounds().contains(at));
    let sky = Quadtree::from_points(&seen.collect::<Vec<_>>(), grid)?;
    Picture::default().write_png(&sky, File::create(&path)?, &|_, _| ())?;
    println!("Wrote {}", path.display());
    Ok(())
}

fn kick(velocities: &mut [Vector], fields: &[[f64; 4]]) {
    for (velocity, field) in velocities.iter_mut().zip(fields) {
        *velocity = from_fn(|axis| velocity[axis] + STEP / 2.0 * field[axis]);
    }
}

fn energy(velocities: &[Vector], fields: &[[f64; 4]]) -> f64 {
    let twice = velocities.iter().zip(fields).map(|(v, field)| length(v).powi(2) + field[3]);
    twice.sum::<f64>() / (2 * STARS) as f64
}

/// Against direct summation, on every hundredth star.
fn median_error(positions: &[Vector], angle: f64) -> zoctree::Result<f64> {
    let fields = gravity(positions, angle)?;
    let error = |i: usize| {
        let pulls = (0..STARS).filter(|&j| j != i).map(|j| pull(positions[i], &star(positions[j])));
        let direct = pulls.fold([0.0; 3], |sum, pull| from_fn(|axis| sum[axis] + pull[axis]));
        length(&from_fn(|axis| fields[i][axis] - direct[axis])) / length(&direct)
    };
    let mut errors: Vec<f64> = (0..STARS).step_by(100).map(error).collect();
    errors.sort_by(f64::total_cmp);
    Ok(errors[errors.len() / 2])
}

/// The position and velocity of a star in the cluster on one `side`, which orbits its center.
fn cluster_star(random: &mut impl Rng, side: f64) -> (Vector, Vector) {
    // Plummer's profile, of scale 0.3, holds this share of the mass within the radius.
    let share: f64 = random.random_range(0.001..0.95);
    let radius = 0.3 / (share.powf(-2.0 / 3.0) - 1.0).sqrt();
    let (height, turn) = (random.random_range(-1.0..1.0_f64), random.random_range(0.0..TAU));
    let ((sin, cos), across) = (turn.sin_cos(), (1.0 - height * height).sqrt());
    let speed = (0.5 * share / radius).sqrt();
    (
        [1.5 * side + radius * across * cos, 0.4 * side + radius * across * sin, radius * height],
        [-0.3 * side - speed * sin, speed * cos, 0.0],
    )
}

fn length(vector: &Vector) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}
