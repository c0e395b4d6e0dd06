//! The examples in `docs/formats.md`.

use crate::{tree, with_file};
use zoctree::Shape;
use zoctree::io::{self, Content, Model, ReadOptions};

#[test]
fn each_example_in_the_manual_means_what_it_says() {
    let manual = include_str!("../../docs/formats.md");
    let blocks = manual.split("```").skip(1).step_by(2);
    let blocks: Vec<_> = blocks.map(|block| block.split_once('\n').unwrap()).collect();
    let [("toml", scene), ("text", df)] = blocks[..] else { panic!("untested: {blocks:?}") };

    let loaded = with_file("a.toml", scene, |path| io::read(path, &ReadOptions::default()));
    let Content::Space(Model::Scene(bead)) = loaded.unwrap().content else { panic!("no scene") };
    assert!(bead.contains([0.0, 2.0, 2.0]) && !bead.contains([0.0, -2.0, 2.0]));

    // Three eighths, and one sixty-fourth.
    assert_eq!(tree("a.df", df).unwrap().volume().max, 25.0 / 64.0);
}
