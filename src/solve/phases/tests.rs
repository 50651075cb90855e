use std::sync::Arc;

use super::atlas::Atlas;
use super::beam::PhaseBeam;
use super::board::Board;
use super::course::Course;
use super::guide::{Guide, Heading};
use super::leg::GuidedPhase;
use super::levels::survey;
use super::network::Network;
use super::phase::{Phase, Readings};
use super::places::Places;
use super::purse::Pace;
use super::setting::Setting;
use super::step_set::StepSet;
use super::views::plan;
use super::walks::stir;
use crate::model::Metric;
use crate::perm::simd_levels;
use crate::runtime::{Control, Random};
use crate::{Puzzle, PuzzleOptions};

pub(super) fn setting(puzzle: &Puzzle) -> Setting {
    let (control, problem) = (Control::default(), puzzle.problem(puzzle.goal(&Default::default()).unwrap()));
    let board = Board::new(puzzle.moves(), Metric::Half, &control).unwrap().unwrap();
    Setting::new(Arc::new(board), &problem, &control).unwrap()
}

pub(super) fn shipped(setting: &Setting) -> Guide {
    Guide::shipped(Heading::new(setting.board.fingerprint())).unwrap()
}

pub(super) fn shipped_phase(setting: &Setting, index: usize) -> GuidedPhase {
    let (stored, control) = (&shipped(setting).phases[index], Control::default());
    let phase = Phase::new(setting, stored.link, stored.reach, &control).unwrap().unwrap();
    let phase = phase.with_views(&setting.board, &stored.views, None, &control).unwrap();
    GuidedPhase::new(&setting.board, phase, Network::new(&stored.weights))
}

fn stirred(board: &Board, level: StepSet, seed: u64) -> Places {
    let mut position = Places::solved();
    stir(board, &mut position, &level.members().collect::<Vec<_>>(), 500, &mut Random::new(seed));
    position
}

#[test]
fn a_search_by_work_solves_alike_on_every_simd_level() {
    for name in ["megaminx", "FTO", "4x4x4"] {
        let puzzle = Puzzle::new(name).unwrap();
        let solve = |simd| {
            let (setting, control) = (Arc::new(Setting { simd, ..setting(&puzzle) }), Control::default());
            let (board, guide) = (&setting.board, shipped(&setting));
            let course = Course::new(&setting, &guide, None, &control).unwrap().unwrap();
            let start = stirred(board, board.all_steps(), 1);
            let ending = course.solve(start, true, Metric::Half, Pace::Work(20_000_000), &control);
            let ending = ending.unwrap().unwrap();
            let end =
                ending.steps.iter().fold(start, |position, &step| position.then(&board.steps[step].places));
            let end = ending.hold.inverse().then(&end);
            assert!((0..board.points()).all(|point| board.colours[end.place(point)] == board.colours[point]));
            ending.steps
        };
        let solutions: Vec<_> = simd_levels().into_iter().map(solve).collect();
        assert!(solutions.iter().all(|solution| *solution == solutions[0]), "{name}");
    }
}

#[test]
fn a_board_does_not_depend_on_the_order_of_the_moves() {
    let fingerprint = |list: &str| {
        let mut options = PuzzleOptions::default();
        options.moves.list = Some(list.into());
        setting(&Puzzle::with_options("megaminx", &options).unwrap()).board.fingerprint()
    };
    assert_eq!(fingerprint("U,R,F"), fingerprint("L,U,BL"));
    assert_ne!(fingerprint("U,R,F"), fingerprint("U,R,L"));
}

#[test]
fn the_goal_of_a_phase_is_its_next_level() {
    for name in ["megaminx", "FTO"] {
        let setting = setting(&Puzzle::new(name).unwrap());
        for index in 0..shipped(&setting).phases.len() {
            let (phase, board) = (shipped_phase(&setting, index).phase, &setting.board);
            for seed in 0..10 {
                let inside = stirred(board, phase.link.to, seed);
                assert!(phase.features.may_be_goal(phase.features.digest(&inside)) && phase.is_goal(&inside));
                assert!(!phase.is_goal(&stirred(board, phase.link.from, seed)));
            }
        }
    }
}

/// An FTO's edges lie nearest to centres that have twins, and such pairs do not show the edges' order.
#[test]
fn the_features_of_an_fto_leave_no_law_hidden() {
    let setting = setting(&Puzzle::new("FTO").unwrap());
    let guided = shipped_phase(&setting, 1);
    let starts: Vec<Places> =
        (0..300).map(|seed| stirred(&setting.board, guided.phase.link.from, seed)).collect();
    let (mut beam, mut paths) = (PhaseBeam::new(&setting, &guided, 0, 20_000), Vec::new());
    beam.starts.positions.clone_from(&starts);
    while paths.len() < 30 {
        assert!(beam.length < 40);
        beam.advance(20_000);
        paths.extend(beam.paths(100));
    }
    assert!(paths.iter().all(|path| guided.phase.is_goal(&starts[path.start].then(&path.effect))));
}

#[test]
fn only_a_level_that_keeps_twins_together_has_side_levels() {
    let has_side_levels = |name: &str| {
        let puzzle = Puzzle::new(name).unwrap();
        let setting = setting(&puzzle);
        let levels = survey(&setting, puzzle.moves(), Metric::Half, &Control::default());
        let chains = Atlas::new(&setting, &levels, 18.0).cheapest(200, true);
        assert!(!chains.is_empty());
        chains.iter().flat_map(|(_, chain)| chain).any(|candidate| candidate.link.ends_aside())
    };
    assert!(has_side_levels("4x4x4"));
    assert!(!has_side_levels("FTO"));
}

#[test]
fn a_view_knows_which_steps_lead_nearer() {
    let (setting, control) = (setting(&Puzzle::new("FTO").unwrap()), Control::default());
    let (board, stored) = (&setting.board, &shipped(&setting).phases[0]);
    let phase = Phase::new(&setting, stored.link, stored.reach, &control).unwrap().unwrap();
    let plans = plan(board, &phase, 500_000);
    assert!(!plans[0].is_named());
    let phase = phase.with_views(board, &plans[..1], None, &control).unwrap();
    let read = |position: &Places| {
        let mut readings = Readings::new(&phase, 1);
        readings.begin(0, position);
        readings.finish();
        let distance = usize::from(readings.rows[phase.inputs() - 1]) - phase.features.rows;
        (distance, readings.slopes(0).collect::<Vec<u32>>())
    };
    assert_eq!(read(&stirred(board, phase.link.to, 0)).0, 0);
    for seed in 0..20 {
        let position = stirred(board, phase.link.from, seed);
        let (distance, slopes) = read(&position);
        assert_ne!(slopes[0], 0);
        for (output, &step) in phase.steps.iter().enumerate() {
            let [nearer, farther] = [0, 1].map(|side| (slopes[side] >> output & 1) as usize);
            assert_eq!(read(&position.then(&board.steps[step].places)).0, distance + farther - nearer);
        }
    }
}
