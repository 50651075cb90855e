//! Kociemba's two-phase method: short solutions, quickly.
//!
//! Phase one brings the cube into the subgroup that U, D and the half turns generate, and phase
//! two solves it there. Many first phases are tried, on three axes of the cube and of its inverse.

mod pass;
mod phase1;
mod phase2;
mod search;

use phase1::PhaseOne;
use phase2::PhaseTwo;
pub(super) use search::{TwoPhaseSearch, fair_length};

use crate::runtime::{Control, Stop};
use crate::table::Cache;

/// The tables of both phases.
pub(super) struct TwoPhase {
    one: PhaseOne,
    two: PhaseTwo,
}

impl TwoPhase {
    pub(crate) const LARGE_BYTES: usize = 600 << 20;

    pub(crate) fn small(control: &Control) -> Result<Self, Stop> {
        let (one, two) =
            crate::runtime::join(|| PhaseOne::small(control), || PhaseTwo::new(false, None, control));
        Ok(Self { one: one?, two: two? })
    }

    pub(crate) fn large(cache: Option<&Cache>, control: &Control) -> Result<Self, Stop> {
        Ok(Self { one: PhaseOne::large(cache, control)?, two: PhaseTwo::new(true, cache, control)? })
    }

    pub(crate) fn has_large(cache: &Cache) -> bool {
        cache.has(&PhaseOne::key()) && cache.has(&PhaseTwo::key())
    }
}
