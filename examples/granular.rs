//! Grains poured through a hopper. A `BoxTree` finds the grains that touch, and a region is the walls.
//!
//! `cargo run --release --example granular [FOLDER]` writes SVG frames, by default to `target/granular`.

use std::error::Error;
use std::f64::consts::TAU;
use std::fmt::Write;
use std::path::PathBuf;
use zoctree::{Aabb, BoxTree, Capsule, Grid, PairOptions, Quadtree, Scene, Sphere, State};

type Vector = [f64; 2];
type Grain = Sphere<f64, 2>;

// Meters and seconds, with grains of unit mass. A contact lasts about ten steps.
const STEP: f64 = 2e-4;
const STIFFNESS: f64 = 1e6;
const DAMPING: f64 = 400.0;
const GRAVITY: f64 = 9.81;
const LARGEST_RADIUS: f64 = 0.011;
const OUTLET_HEIGHT: f64 = 0.4;
const COLUMNS: usize = 30;
const ROWS: usize = 12;
const FRAMES: usize = 30;
const STEPS_A_FRAME: usize = 300;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or("target/granular".into()));
    std::fs::create_dir_all(&folder)?;

    let walls = hopper()?;
    let mut grains: Vec<Grain> = (0..COLUMNS * ROWS).map(stacked_grain).collect();
    let mut velocities = vec![[0.0; 2]; grains.len()];
    let (mut tree, mut pairs) = (BoxTree::default(), Vec::new());

    for frame in 0..FRAMES {
        std::fs::write(folder.join(format!("{frame:02}.svg")), draw(&walls, &grains)?)?;
        for _ in 0..STEPS_A_FRAME {
            tree.update(&grains)?;
            tree.overlapping_pairs_into(&PairOptions::default(), &mut pairs)?;
            for pair in &pairs {
                let [i, j] = pair.map(|index| index as usize);
                let apart = plus(grains[i].center, -1.0, grains[j].center);
                let distance = dot(apart, apart).sqrt();
                let normal = apart.map(|c| c / distance);
                let overlap = grains[i].radius + grains[j].radius - distance;
                let kick = kick(overlap, dot(plus(velocities[i], -1.0, velocities[j]), normal));
                velocities[i] = plus(velocities[i], kick, normal);
                velocities[j] = plus(velocities[j], -kick, normal);
            }
            for (grain, velocity) in grains.iter_mut().zip(&mut velocities) {
                if let Some(wall) = walls.proximity(grain.center, grain.radius)? {
                    let kick =
                        kick(grain.radius - wall.distance.min, dot(*velocity, wall.direction));
                    *velocity = plus(*velocity, kick, wall.direction);
                }
                velocity[1] -= GRAVITY * STEP;
                grain.center = plus(grain.center, STEP, *velocity);
            }
        }
        for grain in &grains {
            assert!(walls.grid().bounds().contains(grain.center), "a grain escaped");
            assert_eq!(walls.classify_point(grain.center)?, State::Empty, "a grain is in a wall");
        }
    }

    let through = grains.iter().filter(|grain| grain.center[1] < OUTLET_HEIGHT).count();
    println!(
        "{through} of {} grains got through; frames are in {}",
        grains.len(),
        folder.display()
    );
    assert!(through > grains.len() / 2, "the hopper jammed");
    Ok(())
}

/// A closed bin in the unit square, with a funnel in it.
fn hopper() -> zoctree::Result<Quadtree> {
    let scene = Scene::new()
        .add(Aabb::new([0.0; 2], [1.0; 2]))
        .subtract(Aabb::new([0.03; 2], [0.97; 2]))
        .add(Capsule::new([0.0, 0.72], [0.41, OUTLET_HEIGHT], 0.015))
        .add(Capsule::new([1.0, 0.72], [0.59, OUTLET_HEIGHT], 0.015));
    Quadtree::build(&scene, Grid::new([0.0; 2], 1.0, 10)?)
}

/// Sizes and places are a little uneven, or the grains would settle into a crystal.
fn stacked_grain(index: usize) -> Grain {
    let (column, row) = ((index % COLUMNS) as f64, (index / COLUMNS) as f64);
    let noise = (index as f64 * 0.618 * TAU).sin();
    let center = [0.152 + 0.024 * column + 0.001 * noise, 0.68 + 0.024 * row];
    Sphere::new(center, LARGEST_RADIUS * (0.85 + 0.15 * noise))
}

/// The speed that a damped spring adds in one step. It never pulls.
fn kick(overlap: f64, parting_speed: f64) -> f64 {
    (STIFFNESS * overlap - DAMPING * parting_speed).max(0.0) * STEP
}

/// `a + scale * b`.
fn plus(a: Vector, scale: f64, b: Vector) -> Vector {
    [a[0] + scale * b[0], a[1] + scale * b[1]]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// Grains are colored by the layer that they started in.
fn draw(walls: &Quadtree, grains: &[Grain]) -> Result<String, std::fmt::Error> {
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='800' viewBox='0 -1 1 1'>\n\
         <g transform='scale(1 -1)'><rect width='1' height='1' fill='white'/>\n<path fill='#456' d='",
    );
    for (cell, _) in walls.outer().leaves().filter(|leaf| leaf.1 == State::Full) {
        let Aabb { min: [left, bottom], max: [right, top] } = cell.bounds(walls.grid());
        write!(svg, "M{left:.4} {bottom:.4}H{right:.4}V{top:.4}H{left:.4}z")?;
    }
    svg += "'/>\n";
    for (index, Sphere { center: [x, y], radius }) in grains.iter().enumerate() {
        let color = ["#e9a23b", "#c8553d", "#3b8ea5"][index * 3 / grains.len()];
        writeln!(svg, "<circle cx='{x:.4}' cy='{y:.4}' r='{radius:.4}' fill='{color}'/>")?;
    }
    Ok(svg + "</g></svg>\n")
}
