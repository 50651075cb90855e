use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::files_under;

/// The modules in each row of the first table of `docs/architecture.md`.
fn rows() -> Vec<Vec<&'static str>> {
    let table =
        include_str!("../../docs/architecture.md").lines().skip_while(|line| !line.starts_with("|---"));
    let cells = table.skip(1).map_while(|line| line.split('|').nth(1));
    cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect()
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
    let paths = files_under("src", "rs").into_iter().filter(|path| !path.ends_with("tests.rs"));
    paths.map(|path| source(&path)).filter(|(module, ..)| module != "lib").collect()
}

fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::")
        .skip(1)
        .map(|rest| rest.split(|symbol: char| !symbol.is_alphanumeric()).next().unwrap())
}

#[test]
fn modules_import_only_from_the_rows_above_them() {
    let (rows, mut faults) = (rows(), Vec::new());
    let row_of = |module: &str| rows.iter().position(|row| row.contains(&module));
    // The command line is a crate of its own, which sees only what is public.
    for (module, path, code) in sources().into_iter().filter(|(module, ..)| module != "bin") {
        let own = row_of(&module).unwrap_or_else(|| panic!("{module} is in no row"));
        let is_allowed = |name: &&str| *name == module || row_of(name).is_some_and(|row| row < own);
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
    for (_, path, code) in sources().iter().filter(|(module, ..)| ["search", "solve"].contains(&&**module)) {
        assert!(imports(code).all(|name| name != "geometry" && name != "catalog"), "{path}");
    }
}

fn assert_only_in(modules: &[&str], calls: &[&str]) {
    for (_, path, code) in sources().iter().filter(|(module, ..)| !modules.contains(&&**module)) {
        assert_eq!(calls.iter().find(|call| code.contains(**call)), None, "{path}");
    }
}

#[test]
fn the_library_never_prints_exits_or_reads_the_environment() {
    assert_only_in(&["bin"], &["println!", "print!", "process::exit", "env::var"]);
}

#[test]
fn only_the_runtime_knows_clocks_threads_and_random_numbers() {
    assert_only_in(
        &["bin", "runtime"],
        &["time::Instant", "Duration, Instant", "std::thread", "rayon::", "rand::", "rand_chacha"],
    );
}

#[test]
fn no_type_name_has_two_meanings() {
    let mut homes = HashMap::new();
    for (_, path, code) in sources() {
        let lines =
            code.lines().map(|line| line.split_whitespace().skip_while(|word| word.starts_with("pub")));
        for mut words in lines {
            if let (Some("struct" | "enum" | "trait"), Some(name)) = (words.next(), words.next()) {
                let name: String = name.chars().take_while(char::is_ascii_alphanumeric).collect();
                let home = homes.entry(name.clone()).or_insert_with(|| path.clone());
                assert_eq!(*home, path, "{name}");
            }
        }
    }
    assert!(homes.contains_key("Puzzle"));
}
