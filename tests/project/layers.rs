use std::fs;
use std::path::Path;

use crate::files_under;

/// A module imports only from the rows above its own.
const ROWS: [&[&str]; 13] = [
    &["control", "perm", "text"],
    &["alg", "chain", "table"],
    &["puzzle"],
    &["format", "geometry", "structure"],
    &["cube3"],
    &["error"],
    &["search", "catalog"],
    &["solve", "render"],
    &["optimal"],
    &["shortcuts"],
    &["report"],
    &["web"],
    &["cli"],
];

fn row_of(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&module))
}

/// Each source file's top module, its path, and its code without tests and comments.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: &Path| {
        let relative = path.strip_prefix(&root).unwrap();
        let module =
            Path::new(relative.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap().to_owned();
        let text = fs::read_to_string(path).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod ")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        (module, relative.display().to_string(), code.collect::<Vec<_>>().join("\n"))
    };
    files_under("src", "rs")
        .iter()
        .map(|path| source(path))
        .filter(|(module, ..)| module != "lib" && module != "main")
        .collect()
}

fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::")
        .skip(1)
        .map(|rest| rest.split(|symbol: char| !symbol.is_alphanumeric()).next().unwrap())
}

#[test]
fn modules_import_only_from_the_rows_above_them() {
    let mut faults = Vec::new();
    for (module, path, code) in sources() {
        let own = row_of(&module).unwrap_or_else(|| panic!("{module} is in no row"));
        // Only the front ends may use the names at the crate's root, which come from every row.
        let is_allowed =
            |name: &str| name == module || row_of(name).unwrap_or(row_of("shortcuts").unwrap()) < own;
        faults.extend(
            imports(&code)
                .filter(|name| !is_allowed(name))
                .map(|name| format!("{path} imports crate::{name}")),
        );
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn solvers_know_nothing_of_geometry() {
    for (_, path, code) in
        sources().iter().filter(|(module, ..)| ["search", "solve", "cube3", "optimal"].contains(&&**module))
    {
        assert!(imports(code).all(|name| name != "geometry" && name != "catalog"), "{path}");
    }
}

#[test]
fn the_library_never_prints_exits_or_reads_the_environment() {
    for (_, path, code) in sources().iter().filter(|(module, ..)| module != "cli") {
        for call in ["println!", "print!", "process::exit", "env::var"] {
            assert!(!code.contains(call), "{path} uses {call}");
        }
    }
}
