//! What the library's values know of their puzzle, and goals that are subgroups.

use polytwist::catalog::{ExportFormat, StateFormat};
use polytwist::puzzle::MoveChoice;
use polytwist::render::{Artist, PictureOptions};
use polytwist::search::{Distances, Job, Query};
use polytwist::{
    Cause, Control, Error, GoalOptions, Metric, OptimalSolver, Puzzle, PuzzleOptions, Report, SolveOptions,
    Solver, Stop,
};
use serde::de::DeserializeSeed;

#[track_caller]
fn assert_foreign<T>(result: Result<T, Error>) {
    assert!(matches!(result.err().as_ref().map(Error::cause), Some(Cause::OtherPuzzle(_))));
}

#[test]
fn a_value_of_one_puzzle_is_refused_by_another() {
    // The last two have as many stickers as each other.
    for (one, other) in [("3x3x3", "4x4x4"), ("dino", "2x2x2")] {
        let ([one, other], control) =
            ([one, other].map(|name| Puzzle::new(name).unwrap()), &Control::default());
        let alg = one.moves().alg(&one.moves().random_steps(3, 0, 0).unwrap());
        let (state, effect) = (one.solved().after(&alg).unwrap(), one.effect(&alg).unwrap());
        let [goal, own_goal] = [&one, &other].map(|puzzle| puzzle.goal(&GoalOptions::default()).unwrap());
        assert_foreign(other.solved().after(&alg));
        assert_foreign(other.solved().then(&effect));
        assert_foreign(other.effect(&alg));
        assert_foreign(other.alg("R").unwrap().then(alg.clone()));
        assert_foreign(other.write_facelets(&state));
        assert_foreign(other.write_state(StateFormat::KPuzzle, &state));
        assert_foreign(other.export(ExportFormat::Gap, &state));
        assert_foreign(other.goal(&GoalOptions { targets: vec![state.clone()], ..Default::default() }));
        assert_foreign(own_goal.is_met(&state));
        assert_foreign(other.solver(SolveOptions::default()).solve(&state, control));
        assert_foreign(other.solver(SolveOptions::default()).scramble(&state, control));
        assert_foreign(other.optimal_solver(SolveOptions::default()).solve(&state, control));
        assert_foreign(
            Solver::new(other.problem(goal), SolveOptions::default()).solve(other.solved(), control),
        );
        assert_foreign(Artist::new(&other, &PictureOptions::default()).unwrap().svg(other.solved(), &alg));
        assert_foreign(Report::alg(&other, &alg, Metric::Half));
        assert_ne!(one.solved(), other.solved());
    }
}

#[test]
fn the_same_puzzle_built_twice_shares_its_values() {
    let [one, twin] = ["megaminx"; 2].map(|name| Puzzle::new(name).unwrap());
    assert_eq!(twin.solved().after(&one.alg("R U").unwrap()), one.after("R U"));
}

#[test]
fn a_position_goes_through_an_array_and_through_serde() {
    let puzzle = Puzzle::new("4x4x4").unwrap();
    let state = puzzle.random_position(1, 0).unwrap();
    assert_eq!(puzzle.state(state.labels().to_vec()).as_ref(), Ok(&state));
    let json = serde_json::to_value(&state).unwrap();
    assert_eq!(puzzle.deserialize(json).unwrap(), state);

    let changed = |change: fn(&mut Vec<u32>)| {
        let mut labels = state.labels().to_vec();
        change(&mut labels);
        puzzle.state(labels)
    };
    assert_foreign(changed(|labels| _ = labels.pop()));
    assert_foreign(changed(|labels| labels[0] = u32::MAX));
    assert_foreign(changed(|labels| labels[0] = labels[1]));
    assert_foreign(changed(|labels| labels.reverse()));
}

#[test]
fn a_checkpoint_is_not_resumed_for_another_position() {
    let (cube, folder) = (Puzzle::new("2x2x2").unwrap(), tempfile::tempdir().unwrap());
    let (solver, control) = (cube.optimal_solver(SolveOptions::default()), Control::default());
    let mut checkpoint = solver.checkpoint(&folder.path().join("saved"), Query::default()).unwrap();
    let search = |alg| solver.search(&cube.after(alg).unwrap(), Query::default(), &control).unwrap();
    let mut long = search("R U F2 R' U2 F");
    long.finish(&control).unwrap();
    long.save(&mut checkpoint).unwrap();
    assert_eq!(search("R U F2 R' U2 F").resume(&mut checkpoint), Ok(true));
    assert_eq!(search("R").resume(&mut checkpoint), Ok(false));
}

fn subgroup(moves: &str) -> GoalOptions {
    GoalOptions { subgroup: Some(moves.into()), ..GoalOptions::default() }
}

#[test]
fn the_first_two_stages_of_thistlethwaite_have_their_published_sizes() {
    let (cube, control) = (Puzzle::new("3x3x3").unwrap(), Control::default());
    let problem = cube.problem(cube.goal(&subgroup("U,D,R,L,F2,B2")).unwrap());
    let mut distances = Distances::new(&problem, SolveOptions::default(), &control).unwrap();
    distances.finish(&control).unwrap();
    assert_eq!(distances.counts(), [1, 2, 25, 202, 620, 900, 285, 13]);

    let options = PuzzleOptions {
        moves: MoveChoice { list: Some("U,D,R,L,F2,B2".into()), ..Default::default() },
        ..Default::default()
    };
    let cube = Puzzle::with_options("3x3x3", &options).unwrap();
    let problem = cube.problem(cube.goal(&subgroup("U,D,R2,L2,F2,B2")).unwrap());
    let mut distances = Distances::new(&problem, SolveOptions::default(), &control).unwrap();
    distances.finish(&control).unwrap();
    assert_eq!((distances.counts().iter().sum::<u64>(), distances.counts().len()), (1_082_565, 11));
}

#[test]
fn a_subgroup_whose_laws_no_piece_shows_is_really_reached() {
    let (cube, control) = (Puzzle::new("3x3x3").unwrap(), Control::default());
    let list = "U2,D2,R2,L2,F2,B2";
    let moves = MoveChoice { list: Some(list.into()), ..Default::default() };
    let squares = Puzzle::with_options("3x3x3", &PuzzleOptions { moves, ..Default::default() }).unwrap();
    let members = squares.problem(squares.goal(&GoalOptions::default()).unwrap());
    let goal = cube.goal(&subgroup(list)).unwrap();
    // Every piece is in its own tetrad or slice, and yet half turns cannot solve it.
    assert_eq!(goal.is_met(&cube.read_cycles("(UFR UBL DFL)").unwrap()), Ok(false));
    let solver = OptimalSolver::new(cube.problem(goal), SolveOptions::default());
    for index in 0..5 {
        let state = cube.moves().after(cube.solved(), &cube.moves().random_steps(7, 1, index).unwrap());
        let solution = solver.solve(&state, &control).unwrap().into_solution().unwrap();
        assert_eq!(members.check(&cube.moves().after(&state, solution.steps()), &control), Ok(()));
    }
}

#[test]
fn a_child_stops_with_its_parent_and_not_the_other_way() {
    let parent = Control::default();
    let [first, second] = [parent.child(), parent.child()];
    first.cancel();
    assert_eq!([parent.check(), first.check(), second.check()], [Ok(()), Err(Stop::Cancelled), Ok(())]);
    parent.cancel();
    assert_eq!(second.check(), Err(Stop::Cancelled));
}

#[test]
fn a_subgroup_that_cannot_be_is_refused_with_the_cause() {
    let cube = Puzzle::new("3x3x3").unwrap();
    let cause = |options: GoalOptions| cube.goal(&options).unwrap_err().cause().clone();
    assert_eq!(cause(subgroup("U,M")), Cause::NotASubgroup("M".into()));
    assert_eq!(cause(GoalOptions { only: Some("CORNERS".into()), ..subgroup("U") }), Cause::SubgroupAndMore);
    assert!(Artist::new(&cube, &PictureOptions { goal: subgroup("U"), ..Default::default() }).is_err());
}
