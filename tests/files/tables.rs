//! Text tables as people save them, against the numbers that were put in.

use crate::{assert_refused, with_file};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use zoctree::io::{self, ReadOptions};

const POINTS: [[f64; 3]; 3] =
    [[665187.522077, 5648349.895035, -2.5], [1.0, 2.0, 3.0], [0.25, 7.0, 9.5]];

type Outcome<const D: usize> = Result<(Vec<[f64; D]>, Vec<String>), String>;

fn read_with<const D: usize>(
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: &ReadOptions,
) -> Outcome<D> {
    with_file(name, bytes, |path| io::read_points(path, options))
}

fn read(text: impl AsRef<[u8]>) -> Outcome<3> {
    read_with("points.TXT", text, &ReadOptions::default())
}

/// `head`, then each point put into `row` in place of `X`, `Y` and `Z`.
fn table(head: &str, row: &str, decimal_mark: &str) -> String {
    let number = |value: f64| value.to_string().replace('.', decimal_mark);
    let fill = |[x, y, z]: [f64; 3]| {
        row.replace('X', &number(x)).replace('Y', &number(y)).replace('Z', &number(z))
    };
    head.to_owned() + &POINTS.map(fill).concat()
}

#[test]
fn every_ordinary_layout_gives_the_same_points() {
    for (head, row, mark) in [
        ("", "X Y Z\n", "."),
        ("", "   X \t Y\t\tZ  \r\n\r\n", "."),
        ("", "X\t\tY\t\tZ\n", "."),
        ("", "X,Y,Z,\r", "."),
        ("", "X, Y, Z # checked\n", "."),
        ("", "X|Y|Z|255|0|0\n", "."),
        ("", "X;Y;Z\n;;\n", ","),
        ("", "X Y Z\n", ","),
        ("", "X\tY\tZ\n", ","),
        ("", "\"X\",\"Y\",\"Z\"\n", ","),
        ("", "X Y Z old oak tree\n", "."),
        ("\u{feff}x,y,z\n", "X,Y,Z\n", "."),
        ("Id,Z (m),Name,Y (m),X (m)\n", "7,Z,Pole #2,Y,X\n", "."),
        ("note,x,y,z\n", "\"a, \"\"b\"\"\nc\",X,Y,Z\n", "."),
        ("x,y,z,size\n", "X,Y,Z,5\" pipe\n", "."),
        ("name\tx\tcode\ty\tz\n", "old oak\tX\t\tY\tZ\n", "."),
        ("Northing;Easting;Elevation\n", "Y;X;Z\n", ","),
        ("normal_x,pos_x,x,y,z\n", "0,0,X,Y,Z\n", "."),
        (",x,y,z\n", "0,X,Y,Z\n", "."),
        ("y [m] x [m] z [m]\n", "Y X Z\n", "."),
        ("//Z,Y,X\n3\n", "Z,Y,X\n", "."),
        ("# columns: id x y z\n", "4 X Y Z\n", "."),
        ("# swap y and x before you plot\n", "X Y Z\n% more\n", "."),
        ("Survey of lot 12\n\nx,y,z\nm,m,m\n", "X,Y,Z\n", "."),
        ("3\nwater molecule\n", "O X Y Z\n", "."),
    ] {
        let text = table(head, row, mark);
        assert_eq!(read(&text).map(|(points, _)| points), Ok(POINTS.to_vec()), "{text}");
    }
}

#[test]
fn utf16_and_stray_bytes_are_decoded() {
    let text = table("\u{feff}x\ty\tz\r\n", "X\tY\tZ\r\n", ".");
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            read(text.encode_utf16().flat_map(encode).collect::<Vec<_>>()).unwrap().0,
            POINTS
        );
    }
    assert_eq!(read(b"x,y,z,H\xf6he\n1,2,3,caf\xe9\n").unwrap().0, [[1.0, 2.0, 3.0]]);
}

#[test]
fn skipped_lines_and_assumed_columns_are_noted() {
    assert!(read("x,y,z\n1,2,3\n").unwrap().1.is_empty());
    assert!(read("Lot 12\n1 2 3\n").unwrap().1[0].contains("line 1 (`Lot 12`)"));
    assert!(read("C 1 2 3\n").unwrap().1[0].contains("columns 2, 3, 4"));
}

#[test]
fn a_row_in_doubt_is_an_error_with_its_line() {
    for (text, line, cause) in [
        ("1 2 3\n4 5\n6 7 8\n", 2, "z (column 3) is empty"),
        ("n/a 2 3\n4 5 6\n", 1, "`n/a`"),
        ("1 2 n/a\n4 5 6\n", 1, "`n/a`"),
        ("1 2 3\r\n\r\n4 nan 6\r\n", 3, "not a finite number"),
        ("1 2 3\r4 1e200 6\r", 2, "within 1e150"),
        ("1,2,3\n#N/A,5,6\n", 2, "`#N/A`"),
        ("1 2 3 9\n4 6 9\n7 8 9 9\n", 2, "3 values"),
        ("x,y,z\n1,2,3\n1,234.5,6,7\n", 3, "4 values"),
        ("x,y,z,name\n1,2,3,a\n1,2,3,a\n1,234.5,6,7,b\n", 4, "5 values"),
        ("x,y,z\n1,5,2,5,3,5\n", 2, "6 values"),
        ("1,5;2;3\n1.234;2;3\n", 2, "decimal commas"),
        ("1,234\t2\t3\n", 1, "--decimal-comma"),
        ("3\n1 2 3\n4 5 6\n", 1, "cut short"),
        ("1 2 3\n7\n", 2, "y (column 2)"),
        ("x,y,z,X\n1,2,3,4\n", 1, "both be x"),
        ("a,b,c,d\n1,2,3,4\n", 1, "--columns"),
        ("1 0.5 2 3\n2 0.7 2 3\n3 0.1 2 3\n", 1, "row number"),
        ("id,x,y,z\na,1,2,3\n#7,4,5,6\n", 3, "comment or a named point"),
        ("x,y,z,n\n1,2,3,\"\n4,5,6,\"\n", 2, "takes in a later row"),
        ("(1, 2, 3, 4)\n", 1, "`(1`"),
        ("hello\nworld\n", 1, "`hello`"),
    ] {
        let error = read(text).expect_err(text);
        assert!(
            error.contains(&format!("points.TXT, line {line}: ")) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn options_settle_what_the_file_leaves_open() {
    let mut options = ReadOptions::default();
    (options.columns, options.decimal_comma) = (vec![3, 2], true);
    assert_eq!(read_with("a.tsv", "1\t2,500\t3,250\t4\n", &options).unwrap().0, [[3.25, 2.5]]);
}

#[test]
fn empty_tables_and_several_scans_are_valid() {
    for text in ["", "\n\n", "x,y,z\n", "x y z", "# nothing\n", "0\n"] {
        assert!(read(text).unwrap().0.is_empty());
    }
    assert_eq!(read("1\n1 2 3\n2\n4 5 6\n7 8 9\n").unwrap().0.len(), 3);
}

#[test]
fn a_file_of_many_blocks_keeps_every_row_and_line_number() {
    let points: Vec<_> =
        (0..100_000).map(f64::from).map(|n| [n / 7.0, -n / 3.0, n * 1e-9]).collect();
    for (tail, lines) in [("\r\n", 1), (",\"two\nlines\"\n", 2)] {
        let text: String = points.iter().map(|[x, y, z]| format!("{x},{y},{z:e}{tail}")).collect();
        assert!(read(&text).unwrap().0 == points);
        let error = read(text + "1,oops,3").unwrap_err();
        assert!(error.contains(&format!("line {}:", lines * points.len() + 1)), "{error}");
    }
}

#[test]
fn numbers_of_every_length_are_rounded_as_the_standard_library_does() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut number = || {
        let mut digits = |least| -> String {
            let length = random.random_range(least..12);
            (0..length).map(|_| random.random_range('0'..='9')).collect()
        };
        let (whole, fraction) = (digits(1), digits(0));
        let [sign, body, exponent] = [
            &["", "-", "+"][..],
            &[&*whole, &format!("{whole}.{fraction}"), &format!(".{whole}")],
            &["", "", "", "e-7", "E2"],
        ]
        .map(|choices| choices[random.random_range(0..choices.len())].to_owned());
        sign + &body + &exponent
    };
    let mut rows: Vec<_> = (0..100_000).map(|_| [number(), number(), number()]).collect();
    rows[0] = ["-0", "-0.0", "99999999.999999"].map(str::to_owned);
    let text: String = rows.iter().map(|row| row.join(" ") + "\n").collect();
    let (points, _) = read(text).unwrap();
    assert_eq!(points.len(), rows.len());
    for (found, cell) in points.as_flattened().iter().zip(rows.as_flattened()) {
        assert_eq!(found.to_bits(), cell.parse::<f64>().unwrap().to_bits(), "{cell}");
    }
}

#[test]
fn a_number_with_a_stray_character_is_refused() {
    let sound = "1.5 2.5 3.5\n".repeat(600);
    for cell in ["1:5", "1/5", "1.5.5", "1.5-", "--1", "-", ".", "1e", "1\u{b0}"] {
        assert_refused(read(format!("{sound}1 {cell} 3\n{sound}")), "line 601: y (column 2)");
    }
}
