//! Partial goals, judged as the puzzle is held; and positions a few moves from solved.

use polytwist::{Control, GoalOptions, Puzzle, SolveOptions, Solver};
use serde_json::json;

use crate::program::{done, key, puzzle, run_with};

const CROSS: &str = "--optimal --only DF,DR,DB,DL";

#[track_caller]
fn solution(line: &str) -> String {
    key(&format!("solve {line}"), "solution").as_str().unwrap().into()
}

#[test]
fn pieces_are_named_as_the_puzzle_is_held_and_belong_where_the_centres_say() {
    for (alg, solved_by) in [("y", ""), ("z2", ""), ("Rw", "L'"), ("x_F_y", "L'"), ("M", "L_R'")] {
        assert_eq!(solution(&format!("3x3x3 {CROSS} {alg}")), solved_by.replace('_', " "), "{alg}");
    }
    assert_eq!(solution("3x3x3 --optimal --ignore UF,UR,UB,UL y_R"), "R'");
    assert_eq!(solution("megaminx --optimal --only UF,UR,UL y_F"), "F'");
    assert_eq!(solution(&format!("3x3x3 {CROSS} --fixed-frame z2")).split(' ').count(), 5);
    assert_eq!(key("apply 3x3x3 --only DF,DR,DB,DL x_U", "solved"), true);
    assert_eq!(key("apply 3x3x3 --only DF,DR,DB,DL x_D", "solved"), false);
}

#[test]
fn a_rotation_before_a_scramble_changes_no_solution() {
    for (name, pieces, scramble, rotations) in [
        ("3x3x3", "DF,DR,DB,DL,DFR", "R_U_F'_D2_L_B", &["x", "y_z'"][..]),
        ("3x3x3 --allmoves", "DF,DR,DB", "M_U_F'_E_L", &["z", "x2"]),
        ("2x2x2", "DFR,DLF,DBL,DRB", "R_U_F'_R2_U'_F", &["x", "y'_z"]),
        ("4x4x4", "UF,UR", "R_2U_F'", &["x'"]),
        ("5x5x5", "DF,DFR", "3Rw_D_F'", &["z"]),
        ("skewb", "U,URF,UFL", "R_L'_B_U", &["y", "x"]),
        ("pyraminx", "EDGES", "R_U_L'_B", &["y", "Rv"]),
        ("megaminx", "UF,UR,UL", "R_F2_U'_L", &["y2", "z"]),
        ("fto", "C4RNER", "R_U'_F", &["y", "T"]),
    ] {
        let plain = key(&format!("solve {name} --optimal --only {pieces} {scramble}"), "length");
        for rotation in rotations {
            let line = format!("solve {name} --optimal --only {pieces} {rotation}");
            assert_eq!(key(&line, "length"), 0, "{line}");
            assert_eq!(key(&format!("{line}_{scramble}"), "length"), plain, "{line}");
        }
    }
}

#[test]
fn with_no_fixed_piece_the_nearest_orientation_counts() {
    let layer = "2x2x2 --optimal --only DFR,DLF,DBL,DRB";
    assert_eq!(solution(&format!("{layer} D")), "");
    let scramble = "R_U_F'_R2_U'_F_R_U2";
    let held = ["", "x_", "x2_", "x'_", "z_", "z'_"]
        .map(|tilt| ["", "y_", "y2_", "y'_"].map(|spin| [tilt, spin].concat()));
    let fixed = |rotation: &String| {
        key(&format!("solve {layer} --fixed-frame {rotation}{scramble}"), "length").as_u64()
    };
    let nearest = held.as_flattened().iter().map(fixed).min().unwrap();
    assert_eq!(key(&format!("solve {layer} {scramble}"), "length").as_u64(), nearest);
    // Centres that do not matter say nothing.
    assert_eq!(solution("3x3x3 --optimal --ignore CENTERS M_E_M'_E'"), "");
}

#[test]
fn moves_that_turn_the_centres_must_leave_the_pieces_beside_them() {
    assert_eq!(key(&format!("solve 3x3x3 {CROSS} --allmoves E"), "length"), 1);
    assert_eq!(key(&format!("solve 3x3x3 {CROSS} --moves U,R,F,E D"), "length"), 1);
    assert_eq!(key(&format!("solve 3x3x3 {CROSS} --free y D"), "length"), 1);
}

#[test]
fn a_piece_named_by_itself_outranks_its_orbit() {
    assert_eq!(solution(&format!("3x3x3 {CROSS} --orient-only EDGES D")), "D'");
    assert_eq!(solution("3x3x3 --optimal --only UF,UB --ignore EDGES U"), "U'");
    assert_eq!(solution("3x3x3 --optimal --only EDGES --ignore UF,UR,UB,UL U"), "");
    assert_eq!(solution("3x3x3 --optimal --ignore CORNERS --permute-only URF,ULB --ignore EDGES U"), "U'");
}

#[test]
fn distances_count_a_partial_goal_once_for_all_the_ways_to_hold_it() {
    let total = |line: &str| -> u64 {
        let counts = key(&format!("distances {line}"), "counts");
        counts.as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).sum()
    };
    assert_eq!(total("2x2x2 --only DFR,DLF,DBL,DRB"), 7 * 6 * 5 * 27);
    assert_eq!(total("2x2x2 --only DFR,DLF,DBL,DRB --fixed-frame"), 8 * 7 * 6 * 5 * 81);
    assert_eq!(total("3x3x3 --only DF,DR --allmoves"), 24 * 22);
    // The published table of the cross.
    let cross = json!([1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]);
    assert_eq!(key("distances 3x3x3 --only DF,DR,DB,DL", "counts"), cross);
}

#[test]
fn a_picture_greys_the_pieces_as_the_puzzle_is_held() {
    let mask = ["--view", "top", "--only", "U", "--orient-only", "UF,UR,UB,UL,URF,UBR,ULB,UFL", "3x3x3"];
    let picture = |option: &str, alg: &str| done(&[&mask[..], &[option, alg]].concat()).out;
    assert_eq!(picture("--case", "x' R U R' D R U' R' D'"), picture("--case", "R B R' F R B' R' F'"));
    let greys = |svg: String| svg.lines().map(|line| line.contains("#808080")).collect::<Vec<bool>>();
    assert_eq!(greys(picture("--alg", "z2 R U R' U R U2 R'")), greys(picture("--alg", "R U R' U R U2 R'")));
}

#[test]
fn hiding_pieces_never_makes_a_cube_take_longer() {
    let cube = puzzle("3x3x3");
    let goal =
        cube.goal(&GoalOptions { ignore: Some("URF,UBR,DLF".into()), ..GoalOptions::default() }).unwrap();
    let partial = Solver::new(
        cube.problem(goal),
        SolveOptions { time: Some(Default::default()), ..SolveOptions::default() },
    );
    let whole = cube.solver(SolveOptions::default());
    for index in 0..4 {
        let position = cube.random_position(12, index).unwrap();
        let [partial, whole] =
            [&partial, &whole].map(|solver| solver.solve(&position, &Control::default()).unwrap().length());
        assert!(partial <= whole && whole <= 20, "{partial} {whole}");
    }
    // Only the hidden corner is wrong for good.
    let run = run_with(
        &[
            "solve",
            "3x3x3",
            "--ignore",
            "URF",
            "--cycles",
            "(URF)+",
            "R U F2 D' L B2 R' U2 F D2 L' B U' R2 D",
        ],
        "",
    );
    assert!(run.status == 0 && run.out.split(' ').count() <= 20, "{run:?}");
}

#[test]
fn a_few_moves_from_solved_are_recognised_on_any_puzzle() {
    for (name, alg, length) in [
        ("40x40x40", "R U 2F 5L 7D", 5),
        ("100x100x100", "R U 2F 5L 7D", 5),
        ("21x21x21", "x 3R2 U' 7F B2 4Lw 9D' R", 10),
        ("yottaminx", "R 2U' 3F2 BL 5D 4L' U", 7),
    ] {
        let puzzle = Puzzle::new(name).unwrap();
        let position =
            puzzle.read_facelets(&puzzle.write_facelets(&puzzle.after(alg).unwrap()).unwrap()).unwrap();
        let found = puzzle.solver(SolveOptions::default()).solve(&position, &Control::default()).unwrap();
        assert!(found.length() <= length, "{name}: {found}");
    }
}

#[test]
fn an_unreachable_position_is_blamed_on_the_piece_at_fault() {
    let why = |puzzle: &Puzzle, cycles: &str, index: u64| {
        let scramble = puzzle.transform_to(&puzzle.random_position(5, index).unwrap()).unwrap();
        let position = puzzle.read_cycles(cycles).unwrap().then(&scramble).unwrap();
        puzzle.solver(SolveOptions::default()).solve(&position, &Control::default()).unwrap_err().to_string()
    };
    let (pyraminx, skewb) = (puzzle("pyraminx"), puzzle("skewb"));
    for index in 0..60 {
        let message = why(&pyraminx, "(FD)+", index);
        assert!(message.contains("one flipped edge"), "{message}");
        let message = why(&skewb, "(URF)+", index);
        assert!(message.contains("one twisted corner"), "{message}");
    }
    run_with(&["solve", "skewb", "--cycles", "(URF)+"], "")
        .assert_failed(1, &["turn the one at URF in its place"]);
    run_with(&["solve", "3x3x3", "--moves", "R,U", "--cycles", "URF UBR ULB"], "")
        .assert_failed(1, &["in only 120 of their 720 orders", "use more moves"]);
}
