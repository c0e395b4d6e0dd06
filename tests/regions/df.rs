use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

fn written<const D: usize>(region: &Region<D>, format: DfFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    region.write_df(&mut bytes, format).unwrap();
    bytes
}

#[test]
fn all_256_child_patterns_round_trip() {
    for pattern in 0..256 {
        let children: Vec<bool> = (0..8).map(|child| pattern >> child & 1 == 1).collect();
        let letters: String = children.iter().map(|&full| if full { 'B' } else { 'W' }).collect();
        let expected = if matches!(pattern, 0 | 255) {
            letters[..1].to_string()
        } else {
            format!("({letters}")
        };
        assert_eq!(Octree::from_dense(&children, [2; 3], unit_grid(1)).unwrap().to_df(), expected);
        // The pattern at each level of a node, read with and without the fast path.
        for (opened, padding) in (0..5).flat_map(|opened| [(opened, 0), (opened, 200)]) {
            let nest =
                |inner: &str| format!("{}{inner}{}", "(".repeat(opened), "WWWGWWB".repeat(opened));
            let text = nest(&format!("({letters}")) + &" ".repeat(padding);
            let region = Octree::from_df(&text, unit_grid(5)).unwrap();
            assert_eq!(region.to_df_lossless(), nest(&expected));
            let packed = written(&region, DfFormat::Packed);
            assert_eq!(
                Octree::read_df(&packed[..], DfFormat::Packed, unit_grid(5)).unwrap(),
                region
            );
        }
    }
}

/// The text with a `)` after each group.
fn with_brackets(text: &str, fan: usize) -> String {
    let (mut missing, mut closed) = (Vec::new(), String::new());
    for symbol in text.chars() {
        closed.push(symbol);
        if symbol == '(' {
            missing.push(fan);
            continue;
        }
        while let Some(count) = missing.pop() {
            if count > 1 {
                missing.push(count - 1);
                break;
            }
            closed.push(')');
        }
    }
    closed
}

property!(150, fn every_form_and_spelling_reads_back(random) {
    let region = any_region::<D>(random);
    let (grid, text) = (*region.grid(), region.to_df_lossless());
    assert_eq!(Region::from_df(&region.to_df(), grid).unwrap(), region.outer());
    assert_eq!(region.to_df(), region.outer().to_df_lossless());
    for format in [DfFormat::LosslessText, DfFormat::Packed] {
        assert_eq!(Region::read_df(&written(&region, format)[..], format, grid).unwrap(), region);
    }
    let closed = with_brackets(&text, 1 << D);
    let some_closed: String = closed.chars().filter(|&c| c != ')' || random.random_bool(0.1)).collect();
    let spaced: String = text.chars().map(|c| format!("{c}{}", if random.random_bool(0.02) { " \r\n" } else { "" })).collect();
    for spelling in [text.to_lowercase(), closed, some_closed, format!("\u{feff}{spaced}")] {
        assert_eq!(Region::from_df(&spelling, grid).unwrap(), region);
    }
});

property!(300, fn damaged_text_is_refused_or_read_as_it_stands(random) {
    let region = any_region::<D>(random);
    let mut text = region.to_df_lossless().into_bytes();
    let at = random.random_range(0..text.len());
    text[at] = *b"(BWG)x\x08".choose(random).unwrap();
    let text = String::from_utf8(text).unwrap();
    // Spaces between all symbols rule out the fast path.
    let spaced: String = text.chars().flat_map(|c| [c, ' ']).collect();
    assert_eq!(Region::from_df(&text, *region.grid()).ok(), Region::from_df(&spaced, *region.grid()).ok());
});

#[test]
fn long_streams_merge_across_buffers() {
    let shell = Scene::new().add(Sphere::new([0.5; 3], 0.4)).subtract(Sphere::new([0.5; 3], 0.39));
    let region = Octree::build(&shell, unit_grid(9)).unwrap();
    let text = written(&region, DfFormat::Text);
    assert_eq!(text, region.outer().to_df_lossless().as_bytes());
    assert_eq!(Octree::read_df(&text[..], DfFormat::Text, unit_grid(9)).unwrap(), region.outer());
    let cut = Octree::read_df(&text[..200_000], DfFormat::Text, unit_grid(9));
    assert!(matches!(cut, Err(Error::Df { position: 200_000, .. })));
}

#[test]
fn packed_df_has_octomaps_codes() {
    let region = Octree::from_df("(BWG(BWWWWWWWWWWW", unit_grid(2)).unwrap();
    assert_eq!(written(&region, DfFormat::Packed), [3, 0b11_00_01_10, 0x55, 0b01_01_01_10, 0x55]);
    for (bytes, position) in [(&[][..], 0), (&[7], 0), (&[3, 0x55], 2), (&[1, 1], 1)] {
        let read = Octree::read_df(bytes, DfFormat::Packed, unit_grid(2));
        assert!(matches!(read, Err(Error::Df { position: p, .. }) if p == position), "{bytes:?}");
    }
}

#[test]
fn bad_text_names_the_position() {
    let cases = [
        ("", 0, "ends before"),
        ("(BWW", 4, "ends before"),
        ("(BWxW", 3, "found `x`"),
        ("(BW)WW", 3, "`)` comes before"),
        ("(BWWW))", 6, "goes on"),
        ("(BWWWB", 5, "goes on"),
        ("(B(W(BWWWWWWW", 4, "deeper than the grid's depth of 2"),
    ];
    for (text, at, words) in cases {
        let Err(Error::Df { position, cause }) = Quadtree::from_df(text, unit_grid(2)) else {
            panic!("{text}")
        };
        assert!(position == at && cause.contains(words), "{text}: {position}, {cause}");
    }
    on_small_stack(|| assert!(Quadtree::from_df(&"(".repeat(1_000_000), unit_grid(31)).is_err()));
}
