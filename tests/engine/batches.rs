//! One position for each line of standard input.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::files::as_editors_save;
use crate::positions::{AFTER_R_U_F, SOLVED};
use crate::program::run_with;
use crate::support::command;

#[test]
fn each_line_gets_a_line_and_the_worst_status_counts() {
    let run = run_with(&["solve", "3x3x3", "--moves", "R,U"], "R\nF\nQ\n\nU2");
    let lines: Vec<&str> = run.out.lines().collect();
    assert_eq!((run.status, lines.len()), (2, 5));
    assert_eq!([lines[0], lines[3], lines[4]], ["R'", "", "U2"]);
    assert!(lines[1].contains("cannot be reached") && lines[2].contains("no move `Q`"));
    let run = run_with(&["solve", "3x3x3", "--moves", "R,U", "--json"], "F\nR\n");
    assert!(run.status == 1 && run.out.starts_with("{\"error\":"), "{}", run.out);
}

#[test]
fn miscounted_facelets_are_never_solved_as_an_alg() {
    let run = run_with(&["solve", "3x3x3"], format!("{}\n{SOLVED}U\n", &AFTER_R_U_F[1..]));
    let expected =
        [53, 55].map(|count| format!("error: this puzzle has 54 facelets, but {count} are given\n"));
    assert_eq!((run.status, run.out), (2, expected.concat()));
    let run = run_with(&["solve", "3x3x3", "--input", "alg"], SOLVED);
    assert!(run.status == 0 && run.out.trim() != "");
}

#[test]
fn a_batch_may_come_from_any_editor() {
    for bytes in as_editors_save("R’ U\nF\n") {
        assert_eq!(run_with(&["solve", "2x2x2", "--moves", "R,U,F"], bytes).out, "U' R\nF'\n");
    }
}

#[test]
fn an_answer_does_not_wait_for_the_end_of_input() {
    let mut child =
        command("solve triangle", &[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (alg, solution) in [("1 2", "2 1"), ("3", "3")] {
        writeln!(child.stdin.as_ref().unwrap(), "{alg}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), solution);
    }
    assert!(child.wait().unwrap().success());
}
