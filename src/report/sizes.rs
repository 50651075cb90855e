//! The three sizes with their explanation, and the counts of canonical sequences.

use std::fmt;

use num_bigint::BigUint;
use num_traits::One;
use serde::Serialize;

use super::{Report, roughly, write_table};
use crate::error::Error;
use crate::model::Metric;
use crate::puzzle::Puzzle;
use crate::runtime::Control;
use crate::structure::{Count, Explanation, Factors, Sizes, TrackFactor, canonical_sequences};
use crate::text::sentence_list;

/// The longest canonical sequences that are counted, unless others are asked for.
const USUAL_LENGTH: usize = 25;

/// A count in decimal. One that is not proven is never written as a plain number.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Decimal {
    Exact(String),
    Bounded { at_least: String, at_most: String },
}

impl Decimal {
    pub(crate) fn new(count: &Count) -> Self {
        match count.exact() {
            Some(exact) => Self::Exact(exact.to_string()),
            None => Self::Bounded { at_least: count.low.to_string(), at_most: count.high.to_string() },
        }
    }
}

impl fmt::Display for Decimal {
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

#[derive(Serialize)]
struct SizesReport {
    group_order: Decimal,
    patterns: Decimal,
    positions: Decimal,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    explanation: Vec<String>,
    #[serde(skip)]
    sizes: Sizes,
}

#[derive(Serialize)]
struct CanonReport {
    sequences: Vec<String>,
    branching_factor: f64,
}

impl Report {
    /// A puzzle's group order, patterns and positions. With `explain`, it also says where the numbers come from.
    pub fn sizes(puzzle: &Puzzle, explain: bool, control: &Control) -> Result<Self, Error> {
        let (sizes, structure) = (puzzle.count(control)?, puzzle.structure(control)?);
        let [group_order, patterns, positions] =
            [&sizes.group_order, &sizes.patterns, &sizes.positions].map(Decimal::new);
        let explanation =
            if explain { explanation(structure.explain(puzzle.definition()), &sizes) } else { Vec::new() };
        Ok(Self::of(SizesReport { group_order, patterns, positions, explanation, sizes }))
    }

    /// The number of canonical sequences of each length, up to 25 by default, and the branching factor.
    pub fn canon(
        puzzle: &Puzzle,
        metric: Metric,
        max_length: Option<usize>,
        control: &Control,
    ) -> Result<Self, Error> {
        let found = canonical_sequences(puzzle.moves(), metric, max_length.unwrap_or(USUAL_LENGTH), control)?;
        let sequences = found.counts.iter().map(ToString::to_string).collect();
        Ok(Self::of(CanonReport { sequences, branching_factor: found.branching_factor }))
    }
}

fn short(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() > 24 { format!("about {}", roughly(&digits)) } else { digits }
}

fn explanation(found: Explanation, sizes: &Sizes) -> Vec<String> {
    const MOST_LAWS: usize = 40;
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
        let divisor: BigUint = rest.iter().map(|(_, modulus)| BigUint::from(*modulus)).product();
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
        write_table(formatter, rows)?;
        self.explanation
            .iter()
            .enumerate()
            .try_for_each(|(index, line)| writeln!(formatter, "{}{line}", if index == 0 { "\n" } else { "" }))
    }
}

impl fmt::Display for CanonReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts =
            self.sequences.iter().enumerate().map(|(length, count)| [length.to_string(), count.clone()]);
        write_table(formatter, [["Length".into(), "Canonical sequences".into()]].into_iter().chain(counts))?;
        writeln!(formatter, "Branching factor {:.4}", self.branching_factor)
    }
}
