//! How much some text looks like one puzzle's facelets, from its symbols alone.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::facelets::{is_separator, is_separator_or_border};
use crate::geometry::Model;
use crate::text::is_line_break;

/// The facelets of a 2x2x2. Fewer letters than this are not taken for another puzzle's facelets.
const FEWEST_FACELETS: usize = 24;

pub(crate) struct Tally<'a> {
    text: &'a str,
    /// The face letters and the number of stickers of the puzzle.
    letters: Vec<char>,
    stickers: usize,
    /// How often each symbol comes, in capitals.
    counts: FxHashMap<char, usize>,
    symbols: usize,
    words: usize,
    /// The number of different words, or some number past that of the faces.
    different_words: usize,
    longest_word: usize,
    doubles_symbol: bool,
    doubles_word: bool,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(text: &'a str, model: &Model) -> Self {
        let is_gap = if text.trim().contains(is_line_break) { is_separator_or_border } else { is_separator };
        let (letters, mut counts) = (model.face_letters(), FxHashMap::default());
        let (mut words, mut longest_word, mut doubles_symbol, mut doubles_word) = (0, 0, false, false);
        let (mut last_word, mut last_symbol) = ("", ' ');
        let mut different = FxHashSet::default();
        for word in text.split(is_gap).filter(|word| !word.is_empty()) {
            words += 1;
            if different.len() <= 2 * letters.len() {
                different.insert(word.to_ascii_uppercase());
            }
            longest_word = longest_word.max(word.chars().count());
            doubles_word |= word == last_word;
            last_word = word;
            for symbol in word.chars() {
                *counts.entry(symbol.to_ascii_uppercase()).or_default() += 1;
                doubles_symbol |= symbol == last_symbol;
                last_symbol = symbol;
            }
        }
        Self {
            text,
            letters,
            stickers: model.stickers(),
            symbols: counts.values().sum(),
            counts,
            words,
            different_words: different.len(),
            longest_word,
            doubles_symbol,
            doubles_word,
        }
    }

    /// False if the text is too short or too long to be whole facelets, even with colours spelt out.
    pub(crate) fn has_room(&self) -> bool {
        self.text.len() >= self.stickers && self.symbols <= 20 * self.stickers
    }

    pub(crate) fn has_word_for_each_sticker(&self) -> bool {
        self.words == self.stickers
    }

    /// Says whether a symbol is one that an alg would skip, with whatever follows it.
    pub(crate) fn has_comment_sign(&self) -> bool {
        self.text.contains(['#', '.']) || self.text.contains("//")
    }

    pub(crate) fn has_only_letters(&self) -> bool {
        self.counts.keys().all(|symbol| symbol.is_alphabetic())
    }

    fn has_only_face_letters(&self) -> bool {
        self.counts.keys().all(|symbol| self.letters.contains(symbol))
    }

    /// Says whether `count` is the number of stickers but for a slip or two, and nearly every colour shows.
    fn is_about_right(&self, count: usize) -> bool {
        let (faces, stickers) = (self.letters.len(), self.stickers);
        self.counts.len() + 1 >= faces
            && count.abs_diff(stickers) <= (stickers / faces).min(3 + stickers / 50)
    }

    /// Says whether a face or two may be missing or given twice.
    fn is_roughly_right(&self) -> bool {
        self.symbols.abs_diff(self.stickers) <= self.stickers / 3
    }

    /// One word for each sticker, with neighbours alike, as no alg has them.
    pub(crate) fn is_spaced_colours(&self) -> bool {
        let has_amounts = self.counts.keys().any(|symbol| "'’2()".contains(*symbol));
        let has_word_for_each_face = self.different_words.abs_diff(self.letters.len()) <= 1;
        self.doubles_word && !has_amounts && has_word_for_each_face && self.is_about_right(self.words)
    }

    /// Face letters that are miscounted facelets, or those of a larger or smaller puzzle.
    pub(crate) fn is_run_of_faces(&self) -> bool {
        let faces = self.letters.len();
        let is_balanced = self.symbols >= FEWEST_FACELETS
            && self.counts.values().all(|count| count * faces == self.symbols);
        let is_long = is_balanced || (self.is_roughly_right() && self.counts.len() + 2 >= faces);
        self.has_only_face_letters()
            && (self.is_about_right(self.symbols) || (self.doubles_symbol && is_long))
    }

    /// Miscounted facelets in any symbols. Only text that is no alg is judged so loosely.
    pub(crate) fn is_run_of_colours(&self) -> bool {
        let is_unbroken = self.longest_word >= self.stickers / self.letters.len();
        let is_spelt_out = self.has_word_for_each_sticker() && self.symbols >= 3 * self.words;
        !self.counts.keys().any(|symbol| "'’()".contains(*symbol))
            && (self.is_about_right(self.symbols) || (is_unbroken && self.is_roughly_right()) || is_spelt_out)
    }

    /// One indented row of a cube's face, as a net gives when it is read line by line.
    pub(crate) fn is_row_of_net(&self) -> bool {
        let indent = self.text.len() - self.text.trim_start_matches(' ').len();
        self.words == 1
            && self.has_only_face_letters()
            && indent >= self.symbols
            && self.letters.len() * self.symbols * self.symbols == self.stickers
    }
}
