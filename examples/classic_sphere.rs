//! Prints the DF text that the classic algorithm gives for a sphere with p = 7.
//!
//! That algorithm classifies a node while p > 1 and paints it black at p = 1, so its finest
//! distinct cells are those of depth p - 2.

use zoctree::{Grid, Octree, Sphere};

fn main() -> zoctree::Result<()> {
    let p = 7;
    let grid = Grid::new([0.0; 3], 1.0, p - 2)?;
    let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), grid)?;
    println!("{}", ball.to_df());
    Ok(())
}
