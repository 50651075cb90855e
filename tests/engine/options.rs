//! The puzzle options, with the cases in which cubing.js 0.63.4 goes wrong.

use std::collections::HashSet;

use polytwist::catalog::{ExportFormat, StateFormat};
use polytwist::puzzle::{MoveChoice, PieceKind};
use polytwist::{Puzzle, PuzzleOptions};

use crate::program::{done, key, puzzle, refused, with_moves};

#[track_caller]
fn assert_orders(rows: &[(&str, &str)]) {
    for (line, order) in rows {
        assert_eq!(key(&format!("--ss {line}"), "group_order"), *order, "{line}");
    }
}

#[test]
fn the_default_moves_are_those_of_cubing_js() {
    for (line, moves) in [
        ("3x3x3 --allmoves", "F 2F B D 2D U L 2L R"),
        ("5x5x5", "F 2F 2B B D 2D 2U U L 2L 2R R"),
        ("4x4x4 --outerblockmoves", "F f b B D d u U L l r R"),
        ("3x3x3 --rotations", "F B z D U y L R x DRFv DFLv DBRv DLBv DFv FLv DBv DLv BLv ULv"),
        ("3x3x3 --rotations --moves U,R", "U R DLv"),
        ("skewb", "D U L UR R UL B F"),
        ("dino", "DRF UBL DFL URB DBR ULF DLB UFR"),
        ("helicopter", "DF UB FL BR DB UF DL UR BL FR UL DR"),
        ("pyraminx", "r BL l BR b F u D"),
        ("pyraminx --vertexmoves", "r 2r l 2l b 2b u 2u"),
        ("Jing_pyraminx", "F B D U BL R BR L"),
        ("megaminx", "U D F B L DR BL FR BR FL R DL"),
        ("FTO", "F B D U L BR BL R"),
    ] {
        assert_eq!(key(line, "moves"), serde_json::json!(moves.split(' ').collect::<Vec<_>>()), "{line}");
    }
}

#[test]
fn options_change_the_group() {
    assert_orders(&[
        ("4x4x4", "16972688908618238933770849245964147960401887232000000000"),
        ("3x3x3 --allmoves", "1038048078587756544000"),
        ("3x3x3 --rotations", "1038048078587756544000"),
        ("3x3x3 --orientcenters", "88580102706155225088000"),
        ("3x3x3 --noorientation --orientcenters", "9656672256000"),
        ("3x3x3 --nocorners", "980995276800"),
        ("3x3x3 --noedges", "88179840"),
        ("3x3x3 --omit edges", "88179840"),
        ("3x3x3 --graycorners", "43252003274489856000"),
        ("3x3x3 --allmoves --nocenters", "86504006548979712000"),
        ("3x3x3 --moves U,R", "73483200"),
        ("3x3x3 --moves U2,D2,R2,L2,F2,B2", "663552"),
        ("skewb --fixcorner --orientcenters", "100776960"),
        ("skewb --rotations", "75582720"),
        ("pyraminx", "302330880"),
        ("FTO", "158260810061489362698240000000"),
        ("little_chop", "310224200866619719680000"),
    ]);
}

#[test]
fn a_centre_with_twice_the_corners_of_its_face_turns_with_the_puzzle() {
    assert_orders(&[
        ("--orientcenters --moves Rv,Fv,Uv radio_chop", "60"),
        ("--orientcenters --moves Uv,Fv c_v_1.5", "24"),
        ("--orientcenters --moves Uv,Fv c_f_0.6_v_1", "24"),
        ("--orientcenters --moves Uv,Rv t_v_1.5", "12"),
        ("--orientcenters --moves Uv,Fv d_v_1.2", "60"),
        ("--orientcenters t_v_2", "972"),
    ]);
}

#[test]
fn holding_a_piece_gives_the_published_order() {
    assert_orders(&[
        ("--fixcorner 2x2x2", "3674160"),
        ("--fixcorner pyraminx", "75582720"),
        ("--fixedge pyraminx", "75582720"),
        ("--fixcorner tetraminx", "933120"),
        ("--fixcorner Jing_pyraminx", "3732480"),
        ("--fixedge dino", "19958400"),
        ("--fixcorner skewb_diamond", "138240"),
    ]);
    refused(&["--fixcorner", "dino"], &["no corner"]);
}

#[test]
fn a_held_piece_stays_and_every_printed_move_reads_back() {
    let held = [PieceKind::Corner, PieceKind::Edge, PieceKind::Center]
        .map(|kind| MoveChoice { hold: Some(kind), ..MoveChoice::default() });
    let all = MoveChoice { middle_slices: true, rotations: true, ..MoveChoice::default() };
    let blocks = MoveChoice { outer_blocks: true, ..all.clone() };
    let choices = [&held[..], &[all, MoveChoice { from_vertices: true, ..blocks.clone() }, blocks]].concat();
    for name in ["4x4x4", "5x5x5", "skewb", "pyraminx", "master pyraminx", "Jing pyraminx", "FTO", "gigaminx"]
    {
        for choice in &choices {
            let holdable = |name: &str| match choice.hold {
                Some(PieceKind::Corner) => name.contains("RNER") || name.contains("TIP"),
                Some(PieceKind::Edge) => name.starts_with("EDGE"),
                _ => name.starts_with("CENTER"),
            };
            if choice.hold.is_some()
                && !puzzle(name).definition().orbit_sizes().any(|(name, ..)| holdable(name))
            {
                continue;
            }
            let options = PuzzleOptions { moves: choice.clone(), ..PuzzleOptions::default() };
            let built = Puzzle::with_options(name, &options).unwrap();
            let (moves, solved) = (built.moves(), built.solved());
            let names: HashSet<&str> = moves.orders().map(|(name, _)| name).collect();
            assert_eq!(names.len(), moves.orders().len());
            // The export is written from the moves' own permutations, and not from their names.
            let text = built.export(ExportFormat::KPuzzle, solved).unwrap();
            let twin = Puzzle::from_file_text("twin", &text, &PuzzleOptions::default()).unwrap();
            let shown = |puzzle: &Puzzle, turn: &str| {
                let written = puzzle.write_state(StateFormat::KPuzzle, &puzzle.after(turn).unwrap()).unwrap();
                twin.read_states(&written).unwrap().value
            };
            assert!(
                names.iter().all(|turn| shown(&built, turn) == [twin.after(turn).unwrap()]),
                "{name}: {choice:?}"
            );
            let effects =
                Vec::from_iter(names.iter().map(|turn| built.effect(&built.alg(turn).unwrap()).unwrap()));
            let is_still =
                |point: usize| effects.iter().all(|effect| effect.sources()[point] as usize == point);
            let mut orbits = built
                .definition()
                .orbit_sizes()
                .flat_map(|(name, pieces, twists)| vec![name; pieces * twists])
                .enumerate();
            assert!(
                choice.hold.is_none() || orbits.any(|(point, name)| holdable(name) && is_still(point)),
                "{name}: {choice:?}"
            );
        }
    }
}

#[test]
fn a_listed_move_keeps_its_name_and_its_effect() {
    for (name, list, alg) in [("2x2x2", "R'", "R R R"), ("megaminx", "U2'", "U U U"), ("3x3x3", "R3'", "R")] {
        let built = with_moves(name, list);
        assert_eq!(Vec::from_iter(built.moves().orders().map(|(name, _)| name)), [list]);
        let text = built.export(ExportFormat::KPuzzle, built.solved()).unwrap();
        let twin = Puzzle::from_file_text("twin", &text, &PuzzleOptions::default()).unwrap();
        let expected = built.write_state(StateFormat::KPuzzle, &built.after(alg).unwrap()).unwrap();
        assert_eq!(twin.read_states(&expected).unwrap().value, [twin.after(list).unwrap()]);
    }
    assert_eq!(key("--moves U,U2 3x3x3", "moves"), serde_json::json!(["U", "U2"]));
    assert_eq!(key("--moves U,R --fixcorner 2x2x2", "moves"), serde_json::json!(["U", "R"]));
}

#[test]
fn the_cube_is_exported_in_the_usual_order() {
    let cube = with_moves("3x3x3", "R");
    let text = cube.export(ExportFormat::Ksolve, cube.solved()).unwrap();
    assert!(
        text.contains("Solved\nCORNERS\n1 2 3 4 5 6 7 8\nEDGES\n1 2 3 4 5 6 7 8 9 10 11 12\nEnd"),
        "{text}"
    );
    assert!(
        text.contains("CORNERS\n5 1 3 4 8 6 7 2\n1 2 0 0 2 0 0 1\nEDGES\n1 9 3 4 5 11 7 8 6 10 2 12\nEnd")
    );
    let written = |format: &str| done(&["-q", format, "--moves", "R", "2x2x2"]).out;
    assert!(written("--gap").starts_with("M_R:=(1,6,22,15)(2,4,23,13)(3,5,24,14);\nGen:=[\nM_R\n];\nip:="));
    assert_eq!(written("--mathematica"), "mR=Cycles[{{1,6,22,15},{2,4,23,13},{3,5,24,14}}];\ngen={mR};\n");
}

#[test]
fn gap_files_have_valid_names_and_identities() {
    assert!(done(&["--gap", "--noedges", "--nocenters", "4x4x4"]).out.contains("\nM_2F:=();\n"));
    assert!(done(&["--gap", "--moves", "2-3r,U'", "4x4x4"]).out.contains("\nM_Ui,M_2_3r\n"));
}

#[test]
fn optimizing_splits_orbits_and_keeps_the_group() {
    for name in ["helicopter", "4x4x4", "FTO"] {
        let text = done(&["--ksolve", "--optimize", name]).out;
        let read = Puzzle::from_file_text("", &text, &PuzzleOptions::default()).unwrap();
        assert_eq!(read.sizes().group_order, puzzle(name).sizes().group_order);
        assert_eq!(read.sizes().patterns, puzzle(name).sizes().patterns);
    }
    assert_eq!(done(&["--ksolve", "--optimize", "helicopter"]).out.matches("\nSet CENTERS_p").count(), 4);
}

#[test]
fn bad_options_are_refused() {
    refused(&["--omit", "NOPE", "3x3x3"], &["no orbit `NOPE`"]);
    refused(&["--moves", "U,Q", "3x3x3"], &["no move `Q`", "|   ^\n"]);
    refused(&["--noedges", "dino"], &["no piece"]);
    refused(&["--allmoves", "triangle"], &["built from cuts"]);
}

#[test]
fn a_solid_view_needs_no_other_flag() {
    assert!(done(&["--3d", "skewb"]).out.contains("<svg"));
}
