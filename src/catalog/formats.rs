//! The file formats that can be written.

/// A file format for puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// The `.tws` text of twsearch and ksolve+.
    Ksolve,
    /// The JSON of cubing.js.
    KPuzzle,
    /// GAP code that defines `Gen` and `ip`.
    Gap,
    /// Mathematica code that defines `gen`.
    Mathematica,
}

/// A file format for positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateFormat {
    /// A `Scramble` block, as in a `.scr` file.
    Ksolve,
    /// A KPuzzle pattern.
    KPuzzle,
}
