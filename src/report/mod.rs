//! What the front ends show. Each report has its JSON, its text for people, and what they should know besides.

mod algs;
mod catalog;
mod depths;
mod discoveries;
mod distances;
mod position;
mod shards;
mod sizes;
mod solution;
mod summary;
mod tables;
mod training;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How a piece of work ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// All that was asked is there.
    Done,
    /// The input was sound, but has no answer, or only part of one was found.
    NoAnswer,
    /// The input was at fault.
    BadInput,
}

trait Body: fmt::Display + Send + Sync {
    fn json(&self) -> Value;
}

impl<T: fmt::Display + Serialize + Send + Sync> Body for T {
    fn json(&self) -> Value {
        serde_json::to_value(self).expect("reports have string keys")
    }
}

/// A result in the form that the command line gives it. It prints as whole lines of text.
pub struct Report {
    body: Box<dyn Body>,
    /// How the work ended.
    pub status: Status,
    /// A line that is no part of the result, such as why it is not complete.
    pub remark: Option<String>,
}

impl Report {
    fn of(body: impl Body + 'static) -> Self {
        Self { body: Box::new(body), status: Status::Done, remark: None }
    }

    /// The same result, which falls short of what was asked.
    #[must_use]
    pub fn falling_short(self, why: impl fmt::Display) -> Self {
        Self { status: Status::NoAnswer, remark: Some(why.to_string()), ..self }
    }

    /// The same result as JSON. Big numbers are decimal strings.
    pub fn json(&self) -> Value {
        self.body.json()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.body.fmt(formatter)
    }
}

/// Writes rows with their columns aligned. The last column is not padded.
fn write_table<const N: usize>(
    formatter: &mut fmt::Formatter<'_>,
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let rows = Vec::from_iter(rows);
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for row in &rows {
        let padded = row
            .iter()
            .zip(widths)
            .take(N - 1)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count())));
        writeln!(formatter, "{}", (padded.collect::<String>() + &row[N - 1]).trim_end())?;
    }
    Ok(())
}

/// Decimal digits as people say them: "4.33e19".
fn roughly(digits: &str) -> String {
    let leading: f64 = format!("0.{}", &digits[..digits.len().min(17)]).parse().unwrap_or(0.0);
    let (mantissa, exponent) =
        if leading >= 0.9995 { (1.0, digits.len()) } else { (leading * 10.0, digits.len() - 1) };
    format!("{mantissa:.2}e{exponent}")
}
