//! `distances`, against published tables. A-numbers are entries of the OEIS; the others are from CayleyPy's `puzzles_growth.csv`.
#![cfg(feature = "cli")]

mod support;

use serde_json::Value;
use support::{command, run};

const HALF_TURNS: &str = "--moves U2,R2,F2,D2,L2,B2";

fn report(puzzle: &str, options: &str) -> Value {
    run(&format!("distances --json {options}"), &[puzzle]).json().remove(0)
}

fn check(puzzle: &str, options: &str, published: &[u64]) {
    let report = report(puzzle, options);
    assert_eq!(report["counts"], Value::from(published), "{puzzle} {options}");
    if report["complete"] == true {
        // The optimal search writes these, so the two agree on the greatest distance.
        let farthest = report["farthest"].as_array().unwrap();
        let quarters = |word: &str| if word.contains('2') && options.contains("quarter") { 2 } else { 1 };
        let length = |alg: &Value| alg.as_str().unwrap().split(' ').map(quarters).sum::<usize>();
        assert!(!farthest.is_empty() && farthest.iter().all(|alg| length(alg) == published.len() - 1));
    }
}

#[test]
fn the_pocket_cube() {
    let half = [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644];
    check("2x2x2", "", &half);
    check("2x2x2", "--moves U,R,F", &half);
    let quarter =
        [1, 6, 27, 120, 534, 2256, 8969, 33058, 114149, 360508, 930588, 1350852, 782536, 90280, 276];
    check("2x2x2", "--metric quarter", &quarter);
}

#[test]
fn corner_turning_puzzles() {
    // A079744, A079746, A079745, A079743.
    check("tetraminx", "", &[1, 8, 48, 288, 1728, 9896, 51808, 220111, 480467, 166276, 2457, 32]);
    check(
        "Jing pyraminx",
        "",
        &[1, 8, 48, 288, 1728, 10128, 57780, 305483, 1239266, 1879631, 237320, 778, 21],
    );
    check("skewb", "", &[1, 8, 48, 288, 1728, 10248, 59304, 315198, 1225483, 1455856, 81028, 90]);
    check("skewb diamond", "", &[1, 8, 48, 288, 1632, 8568, 36114, 74799, 16547, 220, 15]);
    check(
        "skewb diamond",
        "--fixed-frame",
        &[1, 16, 208, 2280, 18795, 104856, 433752, 897588, 198564, 2640, 180],
    );
    let fixed = [1, 16, 208, 2280, 19683, 121056, 622080, 2641332, 5765604, 1995312, 29484, 384];
    check("tetraminx", "--fixed-frame", &fixed);
}

#[test]
fn the_dino_has_the_24_positions_that_a079767_lacks() {
    let published = [1, 16, 160, 1408, 11712, 90912, 640192, 3740838, 11138597, 4313963, 20577];
    check("dino", "", &[&published[..], &[19958400 - published.iter().sum::<u64>()]].concat());
}

#[test]
fn the_half_turn_group() {
    // A080627.
    let published =
        [1, 6, 27, 120, 519, 1932, 6484, 20310, 55034, 113892, 178495, 179196, 89728, 16176, 1488, 144];
    check("3x3x3", &format!("{HALF_TURNS} --fixed-frame"), &published);
    check("3x3x3", &format!("{HALF_TURNS} --fixed-frame --max-depth 5"), &published[..6]);
}

#[test]
fn the_first_depths_of_large_puzzles() {
    // A080601, A080602.
    check("3x3x3", "--max-depth 6", &[1, 18, 243, 3240, 43239, 574908, 7618438]);
    check("3x3x3", "--max-depth 7 --metric quarter", &[1, 12, 114, 1068, 10011, 93840, 878880, 8221632]);
    check("starminx", "--max-depth 5", &[1, 40, 880, 14400, 198080, 2437424]);
    check("starminx 2", "--max-depth 4 --metric quarter", &[1, 24, 528, 11568, 253464]);
}

#[test]
fn ranking_and_hashing_agree_with_several_goals_and_identical_pieces() {
    for (puzzle, options) in
        [("2x2x2", "--moves U,R,F --goal U --goal R2"), ("4x4x4", "--only U1"), ("pyramorphix", "")]
    {
        let (all, first) = (report(puzzle, options), report(puzzle, &format!("{options} --max-depth 1")));
        assert_eq!(all["counts"].as_array().unwrap()[..2], first["counts"].as_array().unwrap()[..]);
    }
}

#[test]
fn totals_are_the_numbers_of_positions() {
    for options in [
        "skewb --nocorners",
        "3x3x3 --moves M,U",
        "4x4x4 --moves 2R,2L --nocorners --noedges",
        "pyraminx --noedges",
        "2x2x2 --noorientation",
    ] {
        let counts = run(&format!("distances --json {options}"), &[]).json().remove(0)["counts"].clone();
        let total: u64 = counts.as_array().unwrap().iter().filter_map(Value::as_u64).sum();
        assert_eq!(
            run(&format!("--ss --json {options}"), &[]).json()[0]["positions"],
            total.to_string(),
            "{options}"
        );
    }
}

#[test]
fn what_cannot_fit_is_refused_with_the_memory_that_it_needs() {
    for options in ["3x3x3", "40x40x40", "3x3x3 --max-depth 12", "dino --fixed-frame --memory 20"] {
        run(&format!("distances {options}"), &[]).assert_refused(1, "would need about");
    }
}

#[test]
fn a_killed_count_goes_on_from_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    let (path, options) = (file.to_str().unwrap(), "distances skewb --json --checkpoint");
    let mut child = command(options, &[path]).stdout(std::process::Stdio::null()).spawn().unwrap();
    while !file.exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    run(options, &[path, "--max-depth", "8"]).json();
    let resumed = run(options, &[path]);
    assert!(resumed.err.contains("going on") && resumed.json()[0] == report("skewb", ""));

    run("distances dino --checkpoint", &[path]).assert_refused(2, "another puzzle");
    let mut bytes = std::fs::read(&file).unwrap();
    bytes[5000] ^= 1;
    std::fs::write(&file, &bytes).unwrap();
    run(options, &[path]).assert_refused(2, "damaged");
    assert_eq!(std::fs::read(&file).unwrap(), bytes);
}

#[test]
#[ignore = "some seconds for each table"]
fn the_large_tables() {
    // A080629, A080630, A080628.
    let corners = [1, 18, 243, 2874, 28000, 205416, 1168516, 5402628, 20776176, 45391616, 15139616, 64736];
    check("3x3x3", "--only CORNERS", &corners);
    let corners = [
        1, 12, 114, 924, 6539, 39528, 199926, 806136, 2761740, 8656152, 22334112, 32420448, 18780864,
        2166720, 6624,
    ];
    check("3x3x3", "--only CORNERS --metric quarter", &corners);
    let quarter = [
        1, 4, 10, 24, 58, 140, 338, 816, 1970, 4756, 11448, 27448, 65260, 154192, 360692, 827540, 1851345,
        3968840, 7891990, 13659821, 18471682, 16586822, 8039455, 1511110, 47351, 87,
    ];
    check("3x3x3", "--moves U,R --metric quarter", &quarter);
    // twsearch agrees with this one to depth 17.
    let half = [
        1, 6, 18, 54, 162, 486, 1457, 4360, 13016, 38482, 113094, 328920, 942351, 2616973, 6774848, 15105592,
        24231019, 19421274, 3843568, 47465, 54,
    ];
    check("3x3x3", "--moves U,R", &half);
    let dino = [
        1, 16, 160, 1408, 11712, 90912, 644756, 4070826, 21433009, 76410122, 109897795, 26611502, 328215, 366,
    ];
    check("dino", "--fixed-frame", &dino);
}

#[test]
fn the_dino_with_either_mirror_goal() {
    // A079766. The second goal has the colours of L and R swapped.
    let solved = run("apply dino --json", &[""]).json()[0]["facelets"].as_str().unwrap().to_owned();
    let swap = |colour| match colour {
        'L' => 'R',
        'R' => 'L',
        other => other,
    };
    let mirror: String = solved.chars().map(swap).collect();
    let alg = run("solve dino --optimal --facelets", &[&mirror]).out;
    let counts = run("distances dino --json --goal", &["", "--goal", &alg]).json()[0]["counts"].clone();
    assert_eq!(
        counts,
        Value::from([2, 32, 320, 2816, 23424, 180084, 1227084, 6167660, 10926002, 1429972, 1004])
    );
}
