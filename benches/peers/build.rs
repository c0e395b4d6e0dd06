//! Compiles the peers for this CPU, without changing how the Rust side is compiled.

use std::env;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

fn main() {
    compile("openvdb", None);
    compile("nanovdb", None);
    for library in ["openvdb", "tbb"] {
        println!("cargo::rustc-link-lib={library}");
    }
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("set by Cargo").into()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// Compiles and links `cpp/{name}.cpp`.
fn compile(name: &str, include: Option<&Path>) {
    let source = PathBuf::from(format!("cpp/{name}.cpp"));
    let library = format!("{name}_shim");
    println!("cargo::rerun-if-changed={}", source.display());

    // OpenVDB is too slow to compile again whenever another peer changes.
    let built = modified(&out_dir().join(format!("lib{library}.a")));
    if name == "openvdb" && built > modified(&source).max(modified(Path::new("build.rs"))) {
        println!("cargo::rustc-link-lib=static={library}");
        return;
    }
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(3)
        .debug(false)
        .warnings(false)
        .flag("-march=native")
        .define("NDEBUG", None)
        .includes(include)
        .file(source)
        .compile(&library);
}
