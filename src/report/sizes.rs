//! The three sizes with their explanation, and the counts of canonical sequences.

use std::fmt;

use num_traits::One;
use serde::Serialize;

use super::{roughly, write_table};
use crate::catalog::Puzzle;
use crate::error::Error;
use crate::puzzle::Metric;
use crate::structure::{Count, Factors, Sizes, TrackFactor, canonical_sequences};
use crate::text::sentence_list;

/// A count in decimal. One that is not proven is never written as a plain number.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Figure {
    Exact(String),
    Bounded { at_least: String, at_most: String },
}

impl Figure {
    pub fn new(count: &Count) -> Self {
        match count.exact() {
            Some(exact) => Self::Exact(exact.to_string()),
            None => Self::Bounded { at_least: count.low.to_string(), at_most: count.high.to_string() },
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(digits) if digits.len() > 9 => {
                write!(formatter, "{digits} (about {})", roughly(digits))
            }
            Self::Exact(digits) => formatter.write_str(digits),
            Self::Bounded { at_least, at_most } => write!(
                formatter,
                "not proven within the budget of work; at least {at_least} and at most {at_most}"
            ),
        }
    }
}

/// A puzzle's group order, patterns and positions.
#[derive(Debug, Serialize)]
pub struct SizesReport {
    group_order: Figure,
    patterns: Figure,
    positions: Figure,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    explanation: Vec<String>,
    #[serde(skip)]
    sizes: Sizes,
}

impl SizesReport {
    /// With `explain`, it also says where the numbers come from.
    pub fn new(puzzle: &Puzzle, explain: bool) -> Self {
        let sizes = puzzle.sizes();
        let [group_order, patterns, positions] =
            [&sizes.group_order, &sizes.patterns, &sizes.positions].map(Figure::new);
        Self {
            group_order,
            patterns,
            positions,
            explanation: if explain { explanation(puzzle, &sizes) } else { Vec::new() },
            sizes,
        }
    }
}

fn short(number: &num_bigint::BigUint) -> String {
    Some(number.to_string())
        .map(|digits| if digits.len() > 24 { format!("about {}", roughly(&digits)) } else { digits })
        .unwrap_or_default()
}

fn explanation(puzzle: &Puzzle, sizes: &Sizes) -> Vec<String> {
    const MOST_LAWS: usize = 40;
    let found = puzzle.structure().explain(puzzle.definition());
    let mut lines = vec!["Pieces that the moves mix, and the ways to place and twist them:".to_owned()];
    let is_alike = |one: &TrackFactor, other: &TrackFactor| {
        (one.pieces, one.twists, &one.visible_ways) == (other.pieces, other.twists, &other.visible_ways)
    };
    for run in found.tracks.chunk_by(is_alike) {
        let TrackFactor { pieces, twists, ways, visible_ways, .. } = &run[0];
        let formula = match (pieces, twists) {
            (_, 1) => format!("{pieces}!"),
            (1, _) => format!("{twists} twists"),
            _ => format!("{pieces}! × {twists}^{pieces}"),
        };
        let each = if run.len() > 1 { ", each" } else { "" };
        let visible = if visible_ways == ways {
            String::new()
        } else {
            format!(", of which {} look different", short(visible_ways))
        };
        lines.push(format!(
            "  {}{each}: {formula} = {}{visible}",
            sentence_list(run.iter().map(|track| &track.name)),
            short(ways)
        ));
    }
    lines.push(
        if found.laws.is_empty() {
            "No law of parity or twist binds them."
        } else {
            "Laws, and what each divides by:"
        }
        .into(),
    );
    lines.extend(found.laws.iter().take(MOST_LAWS).map(|(law, modulus)| format!("  {law} (÷ {modulus})")));
    if let Some(rest) = found.laws.get(MOST_LAWS..).filter(|rest| !rest.is_empty()) {
        let divisor: num_bigint::BigUint =
            rest.iter().map(|(_, modulus)| num_bigint::BigUint::from(*modulus)).product();
        lines.push(format!("  and {} more (÷ {})", rest.len(), Factors::of(&divisor)));
    }
    if let Some(ties) = found.other_ties.filter(|ties| !ties.is_one()) {
        let tied =
            sentence_list(found.tracks.iter().filter(|track| !track.is_giant).map(|track| &track.name));
        lines.push(format!("Further ties among {tied}, found by Schreier-Sims, divide by {}.", short(&ties)));
    }
    if let Some(order) = sizes.group_order.exact() {
        let (ways, ratio) = (short(&found.reassemblies), short(&(&found.reassemblies / order)));
        lines.push(format!(
            "That leaves the group order: 1 in {ratio} of the {ways} ways to reassemble the puzzle."
        ));
    }
    if let [Some(order), Some(patterns), Some(positions)] =
        [&sizes.group_order, &sizes.patterns, &sizes.positions].map(Count::exact)
    {
        lines.extend((order != patterns).then(|| {
            format!(
                "Identical pieces and unseen twists divide it by {}, to give the patterns.",
                short(&(order / patterns))
            )
        }));
        let frames = (patterns + positions / 2u32) / positions;
        let caveat = if &frames * positions == *patterns {
            ""
        } else {
            " Some patterns are symmetric, so it is not quite that: Burnside's lemma counts them."
        };
        lines.extend((patterns != positions).then(|| format!("The moves reach {frames} ways to hold the puzzle, which divides the patterns to give the positions.{caveat}")));
    }
    lines
}

impl fmt::Display for SizesReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = [
            ("Group order", &self.group_order, &self.sizes.group_order),
            ("Patterns", &self.patterns, &self.sizes.patterns),
            ("Positions", &self.positions, &self.sizes.positions),
        ];
        let mut rows = Vec::new();
        for (title, figure, count) in sizes {
            rows.push([title.to_owned(), figure.to_string()]);
            rows.extend(count.exact().map(|exact| [String::new(), format!("= {}", Factors::of(exact))]));
        }
        write_table(formatter, &rows)?;
        self.explanation
            .iter()
            .enumerate()
            .try_for_each(|(index, line)| writeln!(formatter, "{}{line}", if index == 0 { "\n" } else { "" }))
    }
}

/// The number of canonical sequences of each length.
#[derive(Debug, Serialize)]
pub struct CanonReport {
    sequences: Vec<String>,
    branching_factor: f64,
}

impl CanonReport {
    /// The longest length that is listed unless another is asked for.
    pub const USUAL_LENGTH: usize = 25;

    /// Counts from length 0 to `max_length`.
    pub fn new(puzzle: &Puzzle, metric: Metric, max_length: usize) -> Result<Self, Error> {
        let found = canonical_sequences(puzzle.definition(), puzzle.moves(), metric, max_length)?;
        Ok(Self {
            sequences: found.counts.iter().map(ToString::to_string).collect(),
            branching_factor: found.branching_factor,
        })
    }
}

impl fmt::Display for CanonReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts =
            self.sequences.iter().enumerate().map(|(length, count)| [length.to_string(), count.clone()]);
        write_table(
            formatter,
            &[["Length".into(), "Canonical sequences".into()]].into_iter().chain(counts).collect::<Vec<_>>(),
        )?;
        writeln!(formatter, "Branching factor {:.4}", self.branching_factor)
    }
}
