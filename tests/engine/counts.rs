//! Sizes and canonical sequences against published figures and formulas.

use num_bigint::BigUint;
use polytwist::catalog::puzzle_names;
use polytwist::{Control, Metric, Report};
use rayon::prelude::*;

use crate::program::{done, json, key, puzzle};

fn number(value: &serde_json::Value) -> BigUint {
    value.as_str().unwrap().parse().unwrap()
}

fn factorial(count: u32) -> BigUint {
    (1..=count).product()
}

fn power(base: impl Into<BigUint>, exponent: u32) -> BigUint {
    base.into().pow(exponent)
}

#[test]
fn published_position_counts() {
    for row in include_str!("samples/positions.txt").lines().skip(1) {
        let [line, positions, frames, _] = row.split("; ").collect::<Vec<_>>()[..] else { panic!("{row}") };
        let size = |name: &str| number(&key(&format!("--ss {line}"), name));
        assert_eq!(size("positions").to_string(), positions, "{line}");
        if let Ok(frames) = frames.parse::<u32>() {
            assert_eq!(size("patterns"), positions.parse::<BigUint>().unwrap() * frames, "{line}");
        }
    }
}

#[test]
fn pattern_counts_found_by_an_independent_program() {
    let patterns = |name: &str| puzzle(name).sizes().patterns.exact().unwrap().clone();
    assert_eq!(patterns("curvy copter").to_string(), "3033257372496691200000");
    assert_eq!(patterns("little chop").to_string(), "3246670537110000");
    assert_eq!(patterns("starminx"), factorial(30) / 2u8 * power(2u8, 29) * power(3u8, 20));
    for (name, rounded) in [("starminx 2", "1.5915e106"), ("big chop", "8.7096e113")] {
        assert_eq!(format!("{:.4e}", patterns(name).to_string().parse::<f64>().unwrap()), rounded);
    }
}

#[test]
fn little_chop_counts_its_symmetric_patterns() {
    // Four stickers of each of six colours go anywhere. The nine half turns keep 12!/2^6 patterns
    // each, the six quarter turns 6!, and the thirds of a turn none.
    let all = factorial(24) / power(24u8, 6);
    let kept = 9u8 * factorial(12) / power(2u8, 6) + 6u8 * factorial(6);
    assert_eq!(puzzle("little chop").sizes().positions.exact(), Some(&((all + kept) / 24u8)));
}

#[test]
fn the_cube_formula() {
    (2..=60u32).into_par_iter().for_each(|n| {
        let expected = 3674160u32
            * power(11771943321600u64, n % 2)
            * power(factorial(24), (n - 2) / 2)
            * power(3246670537110000u64, (n - 2).pow(2) / 4);
        assert!(puzzle(&format!("{n}x{n}x{n}")).sizes().positions.exact() == Some(&expected), "{n}");
    });
}

#[test]
fn the_minx_formula() {
    for (prefix, n) in ["mega", "giga", "tera", "peta", "exa", "zeta", "yotta"].into_iter().zip(1..) {
        let expected = factorial(30)
            * factorial(20)
            * power(factorial(60), n * n - 1)
            * power(2u8, 28 - n)
            * power(3u8, 19)
            / power(120u8, 12 * n * (n - 1));
        assert!(puzzle(&format!("{prefix}minx")).sizes().positions.exact() == Some(&expected), "{prefix}");
    }
}

#[test]
fn every_named_puzzle_has_exact_sizes() {
    puzzle_names().par_bridge().for_each(|name| {
        let sizes = puzzle(name).sizes();
        let exact = [&sizes.positions, &sizes.patterns, &sizes.group_order].map(|count| count.exact());
        assert!(exact[0].is_some() && exact.is_sorted(), "{name}: {sizes:?}");
    });
}

#[test]
fn the_number_is_factored_and_explained() {
    assert!(done(&["--ss", "3x3x3"]).out.contains("= 2^27 × 3^14 × 5^3 × 7^2 × 11\n"));
    let explained = done(&["--ss", "-v", "c", "f", "0.333"]).out;
    for phrase in
        ["8! × 3^8", "corner twists sum to 0 mod 3", "corners and edges have equal parity", "1 in 12"]
    {
        assert!(explained.contains(phrase), "{explained}");
    }
}

#[test]
fn canonical_sequences_of_the_cube() {
    let counts = |metric: &str| -> Vec<BigUint> {
        json(&["--canon", "3x3x3", "--metric", metric])["sequences"]
            .as_array()
            .unwrap()
            .iter()
            .map(number)
            .collect()
    };
    let half = counts("half");
    assert_eq!(half[..3], [1u8, 18, 243].map(BigUint::from));
    assert!(half.len() > 20 && half[1..].windows(3).all(|last| last[2] == 12u8 * &last[1] + 18u8 * &last[0]));
    // OEIS A333299.
    let quarter = [1u64, 12, 114, 1068, 10011, 93840, 879624, 8245296, 77288598, 724477008, 6791000856];
    assert_eq!(counts("quarter")[..11], quarter.map(BigUint::from));
}

#[test]
fn canonical_sequences_of_other_puzzles() {
    for (line, expected) in [
        ("2x2x2 --fixcorner", ["9", "54", "324"]),
        ("4x4x4", ["36", "1026", "28836"]),
        ("megaminx", ["48", "1536", "43520"]),
        ("pyraminx", ["16", "184", "2048"]),
    ] {
        assert_eq!(key(&format!("--canon {line}"), "sequences").as_array().unwrap()[1..4], expected);
    }
    // Two of the 40 slices of one axis, or one slice of each of two axes.
    assert_eq!(key("--canon 40x40x40", "sequences")[2], (3 * 780 * 9 + 360 * 240).to_string());
    for (name, factor) in [("2x2x2", "13.3485"), ("pentultimate", "41.9089")] {
        let built = puzzle(name);
        let found = Report::canon(&built, Metric::Half, Some(3), &Control::default()).unwrap().json();
        assert_eq!(format!("{:.4}", found["branching_factor"].as_f64().unwrap()), factor);
    }
}

#[test]
fn holding_a_piece_still_changes_no_count_of_positions() {
    for (name, hold) in
        [("4x4x4", "--fixcenter"), ("4x4x4", "--fixedge"), ("6x6x6", "--fixcenter"), ("fto", "--fixcenter")]
    {
        let [held, free] =
            [hold, "-q"].map(|option| crate::program::key(&format!("--ss {name} {option}"), "positions"));
        assert!(held.is_string() && held == free, "{name} {hold}: {held}");
    }
}
