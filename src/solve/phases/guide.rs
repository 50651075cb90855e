//! A guide as it is stored: a chain of phases with their networks, for one board. Some ship with the program.

use serde::{Deserialize, Serialize};

use super::link::Link;
use super::network::Weights;
use super::views::ViewPlan;
use crate::runtime::{Control, Stop};
use crate::table::{Cache, Key};

/// Raise it whenever boards, features, views or networks change, and make the shipped guides again.
const VERSION: u32 = 1;

/// `guides/README.md` says how these were made.
const SHIPPED: &[&[u8]] = &[
    include_bytes!("../../../guides/megaminx.guide"),
    include_bytes!("../../../guides/kilominx.guide"),
    include_bytes!("../../../guides/fto.guide"),
    include_bytes!("../../../guides/4x4x4.guide"),
    include_bytes!("../../../guides/4x4x4-blocks.guide"),
    include_bytes!("../../../guides/5x5x5.guide"),
    include_bytes!("../../../guides/5x5x5-blocks.guide"),
];

/// What a guide is for. It comes first in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Heading {
    version: u32,
    board: u128,
}

/// One with no phases records that training gained nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Guide {
    pub heading: Heading,
    pub phases: Vec<StoredPhase>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct StoredPhase {
    pub link: Link,
    pub reach: usize,
    pub views: Vec<ViewPlan>,
    pub pacing: Pacing,
    pub weights: Weights,
}

/// What trials showed of a phase.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Pacing {
    /// The generations that its beam usually has.
    pub generations: usize,
    /// The hundredths of a move that eight times the width saves. Phases share the time in this proportion.
    pub claim: u64,
}

impl Heading {
    /// For the board with this fingerprint.
    pub(super) fn new(board: u128) -> Self {
        Self { version: VERSION, board }
    }

    fn key(self) -> Key {
        Key::new("guide", self.version, &self.board.to_le_bytes())
    }
}

impl Guide {
    fn read(bytes: &[u8], heading: Heading) -> Option<Self> {
        postcard::take_from_bytes::<Heading>(bytes).ok().filter(|(found, _)| *found == heading)?;
        postcard::from_bytes(bytes).ok()
    }

    pub(super) fn shipped(heading: Heading) -> Option<Self> {
        SHIPPED.iter().find_map(|bytes| Self::read(bytes, heading))
    }

    pub(super) fn cached(heading: Heading, cache: &Cache, control: &Control) -> Result<Option<Self>, Stop> {
        Ok(cache.load(&heading.key(), control)?.and_then(|bytes| Self::read(&bytes, heading)))
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("a guide holds only numbers")
    }

    pub(super) fn keep(&self, cache: &Cache, control: &Control) {
        cache.keep(&self.heading.key(), &self.bytes(), control);
    }

    /// Says whether its tables take more than a moment to build.
    pub(super) fn is_slow_to_load(&self) -> bool {
        self.phases.iter().flat_map(|phase| &phase.views).any(ViewPlan::is_large)
    }
}
