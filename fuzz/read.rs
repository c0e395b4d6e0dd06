//! Feeds bytes to the reader of the extension in `FORMAT`, which must neither panic nor hang.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use zoctree::io::{ReadOptions, read};

static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
    let format = std::env::var("FORMAT").expect("FORMAT names an extension");
    std::env::temp_dir().join(format!("zoctree-fuzz-{}.{format}", std::process::id()))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    std::fs::write(&*PATH, bytes).unwrap();
    let _refused_or_read = read(&*PATH, &ReadOptions::default());
});
