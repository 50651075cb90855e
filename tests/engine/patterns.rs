//! Positions and goals in the files of ksolve+, twips and cubing.js.

use std::fs;

use polytwist::catalog::StateFormat;
use polytwist::{GoalOptions, Metric, Puzzle, PuzzleOptions};
use serde_json::{Value, json};

use crate::definitions::{read, sample};
use crate::program::{done, puzzle, run_with};
use crate::support::Run;

/// `solve` on the ring of three beads, in which `A` swaps the first two and `B` the last two.
fn solve_ring(scrambles: &str, options: &[&str]) -> Run {
    run_with(&[&["solve", &sample("ring.def"), "--state", "-"], options].concat(), scrambles)
}

fn goal_of(puzzle: &Puzzle, file: &Value) -> (polytwist::Goal, String) {
    let mut options = GoalOptions { fixed_frame: true, ..GoalOptions::default() };
    let notes = puzzle.add_goal_file(&mut options, &file.to_string()).unwrap();
    (puzzle.goal(&options).unwrap(), notes.iter().map(ToString::to_string).collect())
}

#[test]
fn slack_and_max_depth_hold_until_they_are_given_again() {
    let (near, far) = ("Scramble near\nP\n2 1 3\nEnd\n", "Scramble far\nP\n3 2 1\nEnd\n");
    assert_eq!(solve_ring(&format!("Slack 1\n{near}"), &[]).out, "A\n");
    assert_eq!(solve_ring(&format!("Slack 4\n{near}"), &[]).out, "A\nB A B A B\n");
    assert_eq!(solve_ring(&format!("Slack 4\nMaxDepth 4\n{near}"), &[]).out, "A\n");
    assert_eq!(
        solve_ring(&format!("Slack 4\n{near}Slack 0\n{near}{far}"), &[]).out,
        "A; B A B A B\nA\nA B A; B A B\n"
    );
    let run = solve_ring(&format!("MaxDepth 2\n{near}{far}"), &[]);
    assert_eq!(
        (run.status, &*run.out),
        (1, "A\nerror: no solution found: every solution has at least 3 moves\n")
    );
    solve_ring(&format!("Slack x\n{near}"), &[]).assert_failed(2, &["`x` is not a whole number"]);
    solve_ring(&format!("MoveLimits\nA 1\nEnd\n{near}"), &[])
        .assert_failed(2, &["`MoveLimits` is not supported"]);
    solve_ring("CPOS abc", &[]).assert_failed(2, &["`CPOS` is not supported"]);
    assert_eq!(solve_ring(&format!("MoveLimits\nEnd\n{near}"), &[]).out, "A\n");
    let applied = run_with(&["apply", &sample("ring.def"), "--state", "-"], format!("QTM\n{near}"));
    assert!(applied.err.contains("are skipped"), "{}", applied.err);
}

#[test]
fn directives_hold_for_a_file_in_place_of_the_alg_and_before_one() {
    let folder = tempfile::tempdir().unwrap();
    let (ring, path) = (sample("ring.def"), folder.path().join("scramble.txt"));
    fs::write(&path, "Slack 4\nScramble near\nP\n2 1 3\nEnd\n").unwrap();
    let path = path.to_str().unwrap();
    assert_eq!(done(&["solve", &ring, path]).out, "A\nB A B A B\n");
    assert_eq!(done(&["solve", &ring, "--state", path, "B"]).out, "B A\nA B A B\n");
}

#[test]
fn a_file_chooses_the_metric() {
    let text = "QTM\nScrambleAlg one\nR2\nEnd\nHTM\nScrambleAlg two\nR2 End\n";
    let run = run_with(&["solve", "2x2x2", "--optimal", "--json", "--state", "-"], text);
    let lengths: Vec<Value> =
        run.out.lines().map(|line| line.parse::<Value>().unwrap()["length"].take()).collect();
    assert_eq!(lengths, [2, 1]);
    let scrambles = puzzle("2x2x2").read_scrambles(text, &GoalOptions::default(), 0).unwrap().value;
    assert_eq!(
        [0, 1].map(|index| scrambles[index].directives.metric),
        [Some(Metric::Quarter), Some(Metric::Half)]
    );
}

#[test]
fn a_random_scramble_is_shown_and_follows_the_seed() {
    let cube = puzzle("2x2x2");
    let text = "RandomScramble one\nEnd\nRandomScramble two\nEnd\n";
    let read = |seed| cube.read_scrambles(text, &GoalOptions::default(), seed).unwrap();
    assert_eq!(read(1), read(1));
    assert_ne!(read(1).value[0], read(2).value[0]);
    assert_ne!(read(1).value[0], read(1).value[1]);
    let note = read(1).notes[1].to_string();
    let shown = note.strip_prefix("position 2 is random: ").unwrap();
    assert_eq!(cube.read_states(shown).unwrap().value, [read(1).value[1].state.clone()]);
}

#[test]
fn a_question_mark_is_a_slot_that_is_not_checked() {
    let solved = |pieces: &str| solve_ring(&format!("Scramble s\nP\n{pieces}\nEnd\n"), &["--optimal"]);
    assert_eq!(solved("? 2 ?").out, "\n");
    // Only the second slot is checked, and its piece is in the first.
    assert_eq!(solved("?2 1 ?3").out, "A\n");
    assert_eq!(solved("?3 ?1 2").out, "A B\n");
    let unlisted = solved("? 3 ?");
    assert_eq!(unlisted.out, "B\n");
    assert!(unlisted.err.contains("the listed pieces are taken home"));
    solved("? 4 ?").assert_failed(2, &["not the pieces"]);
    run_with(&["apply", &sample("ring.def"), "--state", "-"], "Scramble s\nP\n? 2 ?\nEnd")
        .assert_failed(2, &["leaves part"]);

    let corners = |pieces: &str, twists: &str| {
        let text = format!("Scramble s\nCORNERS\n{pieces}\n{twists}\nEnd\n");
        run_with(&["solve", "2x2x2", "--moves", "U,R", "--optimal", "--state", "-"], text)
    };
    assert_eq!(corners("2 3 4 1 5 6 7 8", "?1 ?2 ? ? 0 0 0 0").out, "U'\n");
    assert_eq!(corners("?2 ?1 ? ? 5 6 7 8", "?1 ? ? ? 0 0 0 0").out, "\n");
    corners("? ? ? ? 5 6 7 8", "? ? 0 0 0 0 0 0").assert_failed(2, &["this use of `?` is not supported"]);
}

#[test]
fn a_position_may_number_its_pieces_as_the_goal_does() {
    let folder = tempfile::tempdir().unwrap();
    let goal = folder.path().join("goal.json");
    fs::write(&goal, r#"{"P": {"pieces": [0, 0, 1], "orientation": [0, 0, 0]}}"#).unwrap();
    let solved = |pieces: &str, goal: &[&str]| {
        let state = format!(r#"{{"P": {{"pieces": {pieces}}}}}"#);
        run_with(&[&["solve", &sample("plain.json"), "--optimal", "--state", "-"], goal].concat(), state)
    };
    let goal = ["--goal", goal.to_str().unwrap()];
    assert_eq!(solved("[0, 1, 0]", &goal).out, "B\n");
    assert_eq!(solved("[1, 0, 0]", &goal).out, "A B\n");
    solved("[1, 1, 0]", &goal).assert_failed(2, &["not the pieces"]);
    solved("[0, 1, 0]", &[]).assert_failed(2, &["not the pieces"]);

    // As twips has them: the orbits of cubing.js's cube, with the top layer's pieces alike.
    let last_layer = |flips: &str, twists: &str| {
        format!(
            r#"{{"EDGES": {{"pieces": [0,0,0,0,4,5,6,7,8,9,10,11], "orientation": [{flips},0,0,0,0,0,0,0,0]}},
            "CORNERS": {{"pieces": [0,0,0,0,4,5,6,7], "orientation": [{twists},0,0,0,0]}},
            "CENTERS": {{"pieces": [0,1,2,3,4,5], "orientationMod": [1,1,1,1,1,1]}}}}"#
        )
    };
    fs::write(goal[1], last_layer("0,0,0,0", "0,0,0,0")).unwrap();
    let args = [&["solve", "3x3x3", "--moves", "F,R,U", "--optimal", "--state", "-"], &goal[..]].concat();
    assert_eq!(run_with(&args, last_layer("1,0,1,0", "0,0,1,2")).out, "F R U R' U' F'\n");
}

#[test]
fn a_goal_with_identical_pieces_is_that_very_pattern() {
    let cube = puzzle("3x3x3");
    let is_met = |goal: &polytwist::Goal, alg: &str| goal.is_met(&cube.after(alg).unwrap()).unwrap();
    let corners = json!({"pieces": vec![0; 8], "orientationMod": vec![1; 8]});
    let edges = |pieces: [u8; 12], twists: [u8; 12]| json!({"CORNERS": corners, "EDGES": {"pieces": pieces, "orientation": twists}});
    let top = [0, 0, 0, 0, 4, 5, 6, 7, 8, 9, 10, 11];

    let (line, note) = goal_of(&cube, &edges(top, [1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    assert!(!is_met(&line, "") && is_met(&line, "F U R U' R' F'") && !is_met(&line, "F U R U' R' F' U"));
    assert!(note.contains("as written"), "{note}");

    let (two_layers, note) = goal_of(&cube, &edges(top, [1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]));
    assert!(is_met(&two_layers, "") && is_met(&two_layers, "F U R U' R' F'") && !is_met(&two_layers, "R"));
    assert!(note.contains("does not matter"), "{note}");

    // The FR edge is at UF: among the top edges, and then among all the others.
    for pieces in [[8, 0, 0, 0, 4, 5, 6, 7, 0, 9, 10, 11], [8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]] {
        let (taken_out, note) = goal_of(&cube, &edges(pieces, [0; 12]));
        assert!(!is_met(&taken_out, "") && is_met(&taken_out, "R U R'") && !is_met(&taken_out, "R U R' U"));
        assert!(note.contains("to name pieces, some"), "{note}");
    }

    // Numbers that only count off are a mask.
    for pieces in [[0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0], [0, 0, 0, 0, 4, 5, 6, 7, 0, 0, 0, 0]] {
        let (cross, note) = goal_of(&cube, &edges(pieces, [1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1]));
        assert!(is_met(&cross, "") && is_met(&cross, "F U F'") && !is_met(&cross, "D"));
        assert_eq!(note.contains("as a mask"), pieces[4] == 1);
    }
}

#[test]
fn a_pattern_of_cubing_js_is_read_by_its_numbers() {
    let run = done(&["solve", "pyraminx", "--optimal", "--state", &sample("pyraminx-after-RUL.json")]);
    assert!(run.err.contains("cubing.js's numbers"), "{}", run.err);
    let pyraminx = puzzle("pyraminx");
    let (text, state) = (include_str!("samples/pyraminx-after-RUL.json"), pyraminx.after("R U L").unwrap());
    assert_eq!(run.out.split(' ').count(), 3);
    assert_eq!(pyraminx.read_states(text).unwrap().value, std::slice::from_ref(&state));
    let wrapped = format!(r#"{{"experimentalPuzzleName": "pyraminx", "patternData": {text}}}"#);
    assert_eq!(pyraminx.read_states(&wrapped).unwrap().value, std::slice::from_ref(&state));

    // Ours keep their meaning, even without their spacing.
    let saved = pyraminx.write_state(StateFormat::KPuzzle, &state).unwrap();
    for text in [saved.clone(), saved.replace('\n', "\r\n"), saved.replace([' ', '\n'], "")] {
        assert_eq!(pyraminx.read_states(&text).unwrap().value, std::slice::from_ref(&state));
    }
    let sorted = r#"{"CORNERS":{"orientation":[1,0,1,1],"pieces":[0,1,2,3]},"CORNERS2":{"orientation":[1,0,1,1],"pieces":[0,1,2,3]},
        "EDGES":{"orientation":[0,0,1,0,1,0],"pieces":[4,0,2,5,3,1]}}"#;
    run_with(&["solve", "pyraminx", "--state", "-"], sorted)
        .assert_failed(2, &["could be either's", "definition"]);
    run_with(&["solve", "dino", "--state", "-"], text)
        .assert_failed(2, &["that program's definition as the puzzle"]);
}

#[test]
fn a_saved_position_has_the_sets_of_the_export() {
    let with = |change: fn(&mut PuzzleOptions)| {
        let mut options = PuzzleOptions::default();
        change(&mut options);
        options
    };
    let optimized = with(|options| options.optimize = true);
    let two_faces = PuzzleOptions {
        moves: with(|options| options.moves.list = Some("U,R".into())).moves,
        ..optimized.clone()
    };
    for (name, options, alg) in [
        ("4x4x4", &optimized, "2R U 2F'"),
        ("helicopter", &optimized, "UF UR DF"),
        ("3x3x3", &two_faces, "R U'"),
        ("3x3x3", &with(|options| options.omit = Some("EDGES".into())), "R U'"),
    ] {
        let built = Puzzle::with_options(name, options).unwrap();
        let exported =
            read("", &built.export(polytwist::catalog::ExportFormat::Ksolve, built.solved()).unwrap());
        let plain =
            Puzzle::with_options(name, &PuzzleOptions { optimize: false, ..options.clone() }).unwrap();
        let state = built.after(alg).unwrap();
        for format in [StateFormat::Ksolve, StateFormat::KPuzzle] {
            let text = built.write_state(format, &state).unwrap();
            let theirs = exported.read_states(&text).unwrap();
            assert_eq!(
                (theirs.value, theirs.notes),
                (vec![exported.after(alg).unwrap()], Vec::new()),
                "{name}"
            );
            for text in [text, plain.write_state(format, &state).unwrap()] {
                assert_eq!(
                    built.read_states(&text).unwrap().value,
                    std::slice::from_ref(&state),
                    "{name}: {text}"
                );
            }
        }
    }
    let cube = Puzzle::with_options("3x3x3", &two_faces).unwrap();
    assert!(cube.write_state(StateFormat::Ksolve, &cube.read_cycles("DL DF DB").unwrap()).is_err());
}
