//! What must hold for any text that is given to a parser. The property tests and `fuzz/` both run these.

use std::sync::LazyLock;

use polytwist::catalog::{ExportFormat, StateFormat};
use polytwist::{Error, GoalOptions, Puzzle, PuzzleOptions};

/// Between them: face, vertex and edge names, tips, identical pieces, digits as moves, and aliases.
static PUZZLES: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
    let named = ["3x3x3", "4x4x4", "skewb", "pyraminx", "helicopter", "FTO", "megaminx", "triangle"];
    let files = [include_str!("samples/wheels.tws"), include_str!("samples/wheels.json")];
    let read = files.into_iter().map(|text| Puzzle::from_file_text("", text, &PuzzleOptions::default()));
    named.into_iter().map(Puzzle::new).chain(read).map(Result::unwrap).collect()
});

/// A refusal has a message, and its place lies in its excerpt.
fn accepted<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| {
        assert!(!error.to_string().is_empty());
        assert!(error.place().is_none_or(|place| place.excerpt.get(place.span.clone()).is_some()));
    };
    result.inspect_err(check).ok()
}

/// A name or a description.
pub fn description(text: &str) {
    // Building a big puzzle takes long and tries nothing new.
    let is_big = text.matches(char::is_numeric).count() > 3 && text.contains(['x', 'X', '×', '*']);
    if is_big || text.matches(['f', 'v', 'e', 'F', 'V', 'E']).count() > 4 {
        return;
    }
    if let Some(printed) = accepted(Puzzle::new(text)).and_then(|puzzle| puzzle.description()) {
        assert_eq!(Puzzle::new(&printed).unwrap().description(), Some(printed));
    }
}

/// An alg, and a list of moves.
pub fn alg(text: &str) {
    for puzzle in PUZZLES.iter() {
        let definition = puzzle.definition();
        let choice = polytwist::puzzle::MoveChoice { list: Some(text.into()), ..Default::default() };
        accepted(Puzzle::from_definition(
            definition.clone(),
            &PuzzleOptions { moves: choice, ..Default::default() },
        ));
        let Some(alg) = accepted(puzzle.alg(text)) else { continue };
        let effect = puzzle.effect(&alg).unwrap();
        let reread =
            |alg: &polytwist::puzzle::Alg| puzzle.effect(&puzzle.alg(&alg.to_string()).unwrap()).unwrap();
        assert_eq!(reread(&alg), effect, "{}: printed as {alg}", definition.name());
        assert_eq!(reread(&alg.inverse()), effect.inverse(), "{}: inverted", definition.name());
        if let Ok(mirrored) = alg.mirror() {
            assert_eq!(reread(&mirrored.mirror().unwrap()), effect, "{}: mirrored", definition.name());
        }
        if alg.moves() < 2000 {
            assert_eq!(reread(&alg.expand().unwrap()), effect, "{}: expanded", definition.name());
            assert_eq!(reread(&alg.simplify().unwrap()), effect, "{}: simplified", definition.name());
        }
    }
}

/// A ksolve, KPuzzle or GAP definition.
pub fn definition(text: &str) {
    let read = |text: &str| Puzzle::from_file_text("sample", text, &PuzzleOptions::default());
    let Some(puzzle) = accepted(read(text)).filter(|puzzle| puzzle.definition().points() <= 300) else {
        return;
    };
    let order = puzzle.sizes().group_order;
    for format in [ExportFormat::Ksolve, ExportFormat::KPuzzle] {
        let written = accepted(puzzle.export(format, puzzle.solved()));
        // A puzzle on which nothing moves is written with no sets.
        if let Some(written) = written.filter(|_| order.to_string() != "1") {
            assert_eq!(read(&written).unwrap().sizes().group_order, order, "{written}");
        }
    }
}

/// A `.scr` file or a KPuzzle pattern, as a position and as a goal.
pub fn position(text: &str) {
    for puzzle in PUZZLES.iter() {
        for state in accepted(puzzle.read_states(text)).into_iter().flat_map(|read| read.value) {
            if let Some(written) = accepted(puzzle.write_state(StateFormat::KPuzzle, &state)) {
                assert_eq!(puzzle.read_states(&written).unwrap().value, [state]);
            }
        }
        if let Some(scrambles) = accepted(puzzle.read_scrambles(text, &GoalOptions::default(), 0)) {
            for scramble in scrambles.value {
                accepted(puzzle.goal(&scramble.goal(&GoalOptions::default())));
            }
        }
        let mut options = GoalOptions::default();
        if accepted(puzzle.add_goal_file(&mut options, text)).is_some() {
            accepted(puzzle.goal(&options)).map(|goal| goal.is_met(puzzle.solved()).unwrap());
        }
    }
}

/// Facelets, or a line of a batch.
pub fn facelets(text: &str) {
    for puzzle in PUZZLES.iter() {
        accepted(puzzle.after(text));
        if let Some(state) = accepted(puzzle.read_facelets(text)) {
            puzzle.write_facelets(&state).unwrap();
        }
    }
}

/// Cycles of pieces.
pub fn cycles(text: &str) {
    for puzzle in PUZZLES.iter() {
        if let Some(state) = accepted(puzzle.read_cycles(text)) {
            assert_eq!(puzzle.solved().then(&puzzle.transform_to(&state).unwrap()), Ok(state));
        }
    }
}

/// A list of pieces and orbits.
pub fn pieces(text: &str) {
    for puzzle in PUZZLES.iter() {
        let options = GoalOptions { only: Some(text.into()), ..GoalOptions::default() };
        assert!(accepted(puzzle.goal(&options)).is_none_or(|goal| goal.is_met(puzzle.solved()).unwrap()));
    }
}
