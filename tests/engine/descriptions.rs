//! Names and descriptions as people type them, and critical depths.

use serde_json::Value;

use crate::program::{done, json, refused};

/// The number of pieces, and what is said on standard error.
fn built(args: &[&str]) -> (u64, String) {
    let run = done(&[&["--json"], args].concat());
    (serde_json::from_str::<Value>(&run.out).unwrap()["pieces"].as_u64().unwrap(), run.err)
}

#[test]
fn a_rounded_critical_depth_is_taken_with_a_note() {
    for (description, pieces, literal, depth) in [
        ("o f 0.333", 42, 50, "0.333333333"),
        ("d f 0.447", 50, 122, "0.447213595"),
        ("c v 0.577", 12, 50, "0.577350269"),
        ("c v 0.5774", 12, 26, "0.577350269"),
        ("c v 0.5773", 12, 50, "0.577350269"),
        ("c e 0.707", 32, 122, "0.707106781"),
        ("t v 0.333 v 1.667", 14, 18, "1.666666666"),
    ] {
        let (found, note) = built(&[description]);
        assert_eq!(found, pieces, "{description}");
        assert!(note.starts_with("note: ") && note.contains(depth), "{note}");
        assert_eq!(built(&[description, "--exact-depths"]).0, literal, "{description}");
    }
}

#[test]
fn exact_and_very_near_depths_are_taken_silently() {
    for (description, pieces) in [
        ("c v 0.57735027", 12),
        ("c v 0.5773502662", 12),
        ("d f 0.447213595", 50),
        ("d f 0.23606798", 102),
        ("c e 0.7071067805", 32),
        ("i v 0.18759247376021", 102),
        ("c f 1/3", 26),
        ("c v 1/sqrt(3)", 12),
        ("c v √3/3", 12),
        ("d f 1 / sqrt 5", 50),
        ("C F .333", 26),
        ("c f 0,333", 26),
        ("c\tf\u{a0}+3.33e-1\r\n", 26),
        ("t v −1/5 v 0.6 v 1.4", 50),
    ] {
        for flags in [&[][..], &["--exact-depths"]] {
            assert_eq!(built(&[&[description], flags].concat()), (pieces, String::new()), "{description}");
        }
    }
}

#[test]
fn a_description_needs_no_quotes() {
    assert_eq!(built(&["t", "v", "-0.2", "v", "0.6"]), built(&["t v -0.2 v 0.6"]));
    assert_eq!(built(&["t", "v", "-1/5", "v", "3/5"]), built(&["t v -0.2 v 0.6"]));
}

#[test]
fn slivers_are_built_with_a_warning() {
    for (description, pieces, meant) in
        [("o f 0.33", 50, "`f 0.333333"), ("c f 0.333 f 0.3333", 98, "`f 0.3333`")]
    {
        let (found, warning) = built(&[description]);
        assert_eq!(found, pieces);
        assert!(warning.contains("very thin") && warning.contains("CENTERS") && warning.contains(meant));
        assert_eq!(built(&[description, "-q"]).1, "");
    }
}

#[test]
fn a_bad_token_is_named() {
    for depth in ["abc", "NaN", "Infinity", "0x1", "0.333x", "0.3.3", "1/0", "sqrt(-1)"] {
        refused(&[&format!("c f 0 f {depth}")], &[&format!("`{depth}` is not a depth")]);
    }
    refused(&["c f"], &["`f` needs a depth"]);
    refused(&["c f 0.5 0"], &["`0` is not a cut"]);
    refused(&["x f 0"], &["`x` is not a solid"]);
    refused(&["c"], &["no cuts"]);
}

#[test]
fn a_cut_that_misses_is_refused_with_the_range() {
    for description in ["c f 1", "c f 2", "c f -1", "c f 0.9999999999", "c f 0 f -2", "t f 2", "t v -2"] {
        refused(&["--ss", description], &["misses the solid", "1.0"]);
    }
    refused(&["c e 1.5"], &["misses the solid", "1.414214"]);
    refused(&["c v 1.7320508"], &["misses the solid", "1.732051"]);
}

#[test]
fn names_are_found_in_any_spelling_or_suggested() {
    for (typed, name) in [
        ("starminx I", "starminx"),
        ("Starminx II", "starminx 2"),
        ("fto", "FTO"),
        ("Megaminx", "megaminx"),
        ("3x3", "3x3x3"),
        ("14×14×14", "14x14x14"),
        ("eitan’s_star", "Eitan's star"),
        ("icosahedron 2", "Regular Astrominx"),
    ] {
        assert_eq!(json(&[typed])["name"], name);
    }
    refused(&["megamnix"], &["did you mean `megaminx`"]);
    refused(&["2x3x4"], &["the same number each way"]);
}

#[test]
fn critical_depths_come_from_the_geometry() {
    let root = f64::sqrt;
    for (shape, kind, expected) in [
        ("c", "f", vec![0.0]),
        ("c", "v", vec![0.0, 1.0 / root(3.0), 2.0 / root(3.0)]),
        ("o", "f", vec![0.0, 1.0 / 3.0]),
    ] {
        let found: Vec<f64> =
            serde_json::from_value(json(&["depths", shape, kind])["critical"].take()).unwrap();
        assert_eq!(found.len(), expected.len(), "{found:?}");
        assert!(found.iter().zip(&expected).all(|(found, exact)| (found - exact).abs() < 1e-9), "{found:?}");
    }
    let listed = done(&["depths", "d", "f"]).out;
    assert!(
        ["pentultimate", "starminx 2", "pyraminx crystal", "megaminx"]
            .iter()
            .all(|name| listed.contains(name))
    );
}
