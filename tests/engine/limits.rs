//! Input that would exhaust the stack, the memory or the user's patience is refused, and long algs are not.

use crate::program::{json, refused, run_with};

#[test]
fn deep_brackets() {
    let nested = |inside: &str, open: &str, close: &str| open.repeat(50_000) + inside + &close.repeat(50_000);
    run_with(&["apply", "3x3x3", "-"], nested("R", "(", ")")).assert_failed(2, &["nested more than"]);
    run_with(&["apply", "3x3x3", "-"], nested("R", "[U,", "]")).assert_failed(2, &["nested more than"]);
    run_with(&["-"], format!("{{\"orbits\": {}}}", nested("", "[", "]"))).assert_failed(2, &["error"]);
    refused(&[&format!("c f {}", "(".repeat(20_000))], &["is not a depth"]);
}

#[test]
fn huge_expansions() {
    for flag in ["--expand", "--simplify"] {
        refused(&["alg", "3x3x3", "((((R U)9999)9999)9999)9999", flag], &["more than 10000000 moves"]);
    }
    refused(&["apply", "3x3x3", "(R U)99999999999999999999"], &["too large"]);
    let doubling: String =
        (0..60).map(|index| format!("MoveAlias m{}x m{index}x m{index}x\n", index + 1)).collect();
    run_with(&["-"], format!("Set A 2 1\nMove m0x\nA\n2 1\nEnd\n{doubling}"))
        .assert_failed(2, &["the limit"]);
}

#[test]
fn huge_puzzles() {
    refused(&["99999x99999x99999"], &["from 2 to 300 layers"]);
    let edge_cuts = |count: u32| (1..=count).map(|cut| format!(" e {cut}/{}", count + 1)).collect::<String>();
    refused(&[&format!("i{}", edge_cuts(200))], &["600000 stickers"]);
    refused(&[&format!("c{}", edge_cuts(500))], &["at most 200 cuts"]);
    for set in ["4000000000 1", "1 4000000000", "99999999999999999999 1", "65536 65536"] {
        run_with(&["-"], format!("Set A {set}\n")).assert_failed(2, &["at most 1000000 pieces"]);
    }
}

#[test]
fn a_million_moves_are_applied() {
    let expected = json(&["apply", "3x3x3", "(R U2 F' D)250000"]);
    for moves in ["R U2 F' D ", "RU2F'D"] {
        let run = run_with(&["apply", "3x3x3", "-", "--json"], moves.repeat(250_000));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&run.out).unwrap(), expected);
    }
}
