//! The named puzzles.

use serde_json::Value;

use crate::program::{done, json, puzzle};

fn entries() -> Vec<Value> {
    serde_json::from_str(include_str!("../../puzzles/catalog.json")).unwrap()
}

#[test]
fn the_named_puzzles_have_their_known_pieces_and_moves() {
    let rows: Vec<&str> = include_str!("samples/catalog.txt").lines().skip(1).collect();
    assert_eq!(rows.len() + 1, entries().len());
    for (row, entry) in rows.into_iter().zip(entries()) {
        for built in ["name", "description"].map(|key| puzzle(entry[key].as_str().unwrap())) {
            let (definition, moves) = (built.definition(), built.moves().orders().len());
            let stickers = definition.points() / definition.faces().len();
            let pieces: usize = definition.orbit_sizes().map(|(_, pieces, _)| pieces).sum();
            let orbits = definition.orbit_sizes().count();
            assert_eq!(
                format!("{}; {stickers}; {pieces}; {moves}; {orbits}", entry["name"].as_str().unwrap()),
                row
            );
        }
    }
}

#[test]
fn every_listed_name_and_alias_finds_its_puzzle() {
    assert_eq!(json(&["list"]).as_array().unwrap().len(), 73);
    for entry in entries() {
        assert!(
            entry["aliases"]
                .as_array()
                .into_iter()
                .flatten()
                .all(|alias| entry["name"] == puzzle(alias.as_str().unwrap()).definition().name())
        );
    }
}

#[test]
fn the_summary_says_what_the_toy_does_besides() {
    assert!(done(&["helicopter"]).out.contains("jumbles"));
    assert!(done(&["mastermorphix"]).out.contains("changes shape"));
    assert!(!done(&["skewb"]).out.contains("jumbles"));
}

#[test]
fn the_triangle_has_arrows_that_belong_to_the_corners() {
    for (alg, slots) in [
        ("", "top B↑, left A↑, right C↑"),
        ("1", "top A↓, left B↓, right C↑"),
        ("3", "top C↓, left A↑, right B↓"),
        ("1 2", "top A↓, left C↑, right B↓"),
        ("12", "top A↓, left C↑, right B↓"),
    ] {
        assert_eq!(json(&["apply", "triangle", alg])["slots"], slots);
    }
    assert_eq!(json(&["--ss", "triangle"])["positions"], "24");
    assert_eq!(done(&["solve", "triangle", "1 2"]).out, "2 1\n");
}
