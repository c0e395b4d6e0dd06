//! The porosity of a bed of overlapping grains, and whether water can pass through it.
//!
//! `cargo run --release --features io --example porous_media [FILE]` draws the open pores of the
//! last bed that has any, by default to `target/porous_media.png`.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use std::error::Error;
use std::f64::consts::PI;
use std::fs::File;
use zoctree::{Connectivity, Grid, Scene, Solid, Sphere, State, io::Picture};

const RADIUS: f64 = 0.06;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("target/porous_media.png".into());
    let (grid, mut random) = (Grid::new([0.0; 3], 1.0, 8)?, Xoshiro256PlusPlus::seed_from_u64(1));
    let mut open_pores = None;

    println!("Grains  Theory  Porosity  Certainly within  Pores  Open along z");
    // Random grains leave exp(-their summed volume) void, which stops percolating near 3%.
    for theory in [0.6_f64, 0.3, 0.15, 0.005] {
        let grains_in_unit_volume = -theory.ln() / (4.0 / 3.0 * PI * RADIUS.powi(3));
        let grains = (grains_in_unit_volume * (1.0 + 2.0 * RADIUS).powi(3)) as usize;
        let mut grain = || [(); 3].map(|()| random.random_range(-RADIUS..1.0 + RADIUS));
        let bed = (0..grains).fold(Scene::new(), |bed, _| bed.add(Sphere::new(grain(), RADIUS)));
        let bed = Solid::build(bed, grid)?;

        let solid = bed.region().volume();
        let cut: f64 = bed.cut_cells(0.25)?.iter().map(|(_, fraction)| fraction).sum();
        let porosity = 1.0 - solid.min - cut * grid.cell_size().powi(3);

        // Empty cells are certainly void, so a path through them is certainly open.
        let pores = bed.region().components(State::Empty, Connectivity::Faces)?;
        let open =
            pores.iter().filter(|pore| pore.spans[2]).fold(0.0, |sum, pore| sum + pore.volume);
        println!(
            "{grains:6}  {theory:6.3}  {porosity:8.4}  {:.4} to {:.4}  {:5}  {open:.4}",
            1.0 - solid.max,
            1.0 - solid.min,
            pores.len(),
        );
        assert!((porosity - theory).abs() < 0.025 && solid.contains(1.0 - porosity));
        assert_eq!(open > 0.0, theory > 0.03);
        if open > 0.0 {
            open_pores = Some(pores.region(|label| pores[label].spans[2]));
        }
    }

    let open_pores = open_pores.ok_or("no bed is open")?;
    Picture::default().write_png(&open_pores, File::create(&path)?, &|_, _| ())?;
    println!("Wrote {}", path.display());
    Ok(())
}
