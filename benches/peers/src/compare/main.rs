//! Times zoctree beside its peers, checks that the answers agree, and prints Markdown tables.
//!
//! `compare [--avx2] [SECTION]...` runs the named sections, or all of them.

mod bodies;
#[path = "../../../../tests/common/classic.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod classic;
mod clouds;
mod collision;
mod gravity;
#[path = "../../../common/inputs.rs"]
#[allow(dead_code, reason = "other benchmarks use the rest")]
mod inputs;
mod meshes;
mod points;
mod regions;
#[path = "../../../common/report.rs"]
mod report;
mod scenes;
mod simulation;
mod surfaces;

use zoctree::SimdLevel;

const SECTIONS: &[(&str, fn())] = &[
    ("regions", regions::reference),
    ("depths", regions::depths),
    ("scenes", scenes::run),
    ("region-threads", regions::threads),
    ("points", points::run::<f32>),
    ("points-f64", points::run::<f64>),
    ("periodic", points::periodic),
    ("point-threads", points::threads),
    ("point-edge-cases", points::edge_cases),
    ("bodies", bodies::run),
    ("collision", collision::run),
    ("collision-threads", bodies::threads),
    ("meshes", meshes::run),
    ("mesh-threads", meshes::threads),
    ("leaves", simulation::leaves),
    ("sets", simulation::sets),
    ("gravity", gravity::run),
    ("simulation-threads", simulation::threads),
];

fn main() {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, name, library] = &names[..]
        && flag == "--voxelize"
    {
        return meshes::voxelize(name, library);
    }
    if names.extract_if(.., |name| name == "--avx2").count() > 0 {
        SimdLevel::Avx2.set_limit();
    }
    let known: Vec<&str> = SECTIONS.iter().map(|section| section.0).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("no section `{name}`; there are: {}", known.join(", "));
        std::process::exit(2);
    }
    println!("SIMD level: {:?}", SimdLevel::current());
    for (name, run) in SECTIONS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("\n### {name}\n");
            report::pool(1).install(run);
        }
    }
}
