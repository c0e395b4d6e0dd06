//! Compiles the peers for this CPU, without changing how the Rust side is compiled.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

fn main() {
    compile("openvdb", None);
    compile("openvdb_mesh", None);
    compile("nanovdb", None);
    compile("embree", None);
    let mpi = Command::new("pkg-config").args(["--variable=includedir", "mpi-c"]).output();
    let mpi = String::from_utf8(mpi.expect("no pkg-config: run setup.sh").stdout).expect("a path");
    compile("p4est", Some(Path::new(mpi.trim())));
    for library in ["openvdb", "tbb", "embree3", "p4est", "sc", "mpi"] {
        println!("cargo::rustc-link-lib={library}");
    }
    nanoflann();
    native();
    vesin();
}

fn nanoflann() {
    println!("cargo::rerun-if-env-changed=NANOFLANN_INCLUDE");
    let include = env::var_os("NANOFLANN_INCLUDE").map_or(local("tools/include"), PathBuf::from);
    require(&include.join("nanoflann.hpp"));
    compile("nanoflann", Some(&include));
}

/// Runs a second Cargo, since `target-cpu` would otherwise reach every crate in the program.
fn native() {
    for input in
        ["native/src", "native/Cargo.toml", "native/Cargo.lock", "src/table.rs", "src/collide.rs"]
    {
        require(Path::new(input));
    }
    let status = Command::new(env::var_os("CARGO").expect("set by Cargo"))
        .args(["build", "--release", "--locked", "--target-dir"])
        .arg(local("native"))
        .current_dir("native")
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=native")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("Cargo starts");
    assert!(status.success(), "native/ did not build");
    link_shared(&local("native/release"), "zoctree_peers_native");

    let lock = fs::read_to_string("native/Cargo.lock").expect("a readable lock file");
    for name in ["kiddo", "parry3d", "rstar"] {
        // The last entry is the newest: parry3d brings an older rstar of its own.
        let (_, entry) = lock.rsplit_once(&format!("name = \"{name}\"")).expect("an entry");
        let version = entry.split('"').nth(1).expect("a version");
        println!("cargo::rustc-env={}_VERSION={version}", name.to_uppercase());
    }
}

fn vesin() {
    let python = local("venv/bin/python");
    require(&python);
    let output = Command::new(python)
        .args(["-c", "import vesin; print(vesin.__version__, *vesin.__path__)"])
        .output()
        .expect("Python starts");
    let text = String::from_utf8_lossy(&output.stdout);
    let (version, package) = text.trim().split_once(' ').expect("no vesin: run setup.sh");
    let package = Path::new(package);
    println!("cargo::rustc-env=VESIN_VERSION={version}");
    require(&package.join("include/vesin.h"));
    compile("vesin", Some(&package.join("include")));
    link_shared(&package.join("lib"), "vesin");
}

/// A path under this crate's `target`, where `setup.sh` installs things.
fn local(path: &str) -> PathBuf {
    let root = env::var_os("CARGO_MANIFEST_DIR").expect("set by Cargo");
    Path::new(&root).join("target").join(path)
}

fn require(path: &Path) {
    assert!(path.exists(), "no {}: run setup.sh", path.display());
    println!("cargo::rerun-if-changed={}", path.display());
}

fn link_shared(directory: &Path, name: &str) {
    println!("cargo::rustc-link-search=native={}", directory.display());
    println!("cargo::rustc-link-arg=-Wl,-rpath,{}", directory.display());
    println!("cargo::rustc-link-lib={name}");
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
    require(&source);

    // OpenVDB is too slow to compile again whenever another peer changes.
    let built = modified(&out_dir().join(format!("lib{library}.a")));
    if name.starts_with("openvdb") && built > modified(&source).max(modified(Path::new("build.rs")))
    {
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
