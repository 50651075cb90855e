//! Captions as strokes, so that a PNG needs no font and looks the same on every machine.

use svg::node::element::{Element, Group, Path};

use super::document::rounded;
use super::figure::Caption;

/// Each glyph is 4 wide and 6 high, and this far from the next.
const ADVANCE: f64 = 5.6;

fn glyph(symbol: char) -> &'static str {
    match symbol.to_ascii_uppercase() {
        '0' => "M2 0C-.4 0-.4 6 2 6S4.4 0 2 0",
        '1' => "M.8 1.2 2.4 0V6",
        '2' => "M.2 1.4C.6-.6 3.8-.4 3.8 1.6 3.8 3 1.6 4 .2 6H4",
        '3' => "M.3 1C1-.6 3.6-.2 3.6 1.4Q3.6 2.8 1.8 2.8C4.8 2.8 4.3 6 2 6Q.6 6 .1 5",
        '4' => "M3 6V0L0 4.3H4",
        '5' => "M3.6 0H.7L.4 2.8C2 1.6 3.9 2.4 3.9 4.1 3.9 6.3 1 6.5.2 5.2",
        '6' => "M3.4.4C1-.8 .2 1.6.2 4A1.85 1.95 0 1 0 .2 3.99",
        '7' => "M.1 0H3.9L1.4 6",
        '8' => "M2 2.8C-.1 2.8-.1 0 2 0S4.1 2.8 2 2.8C-.5 2.8-.5 6 2 6S4.5 2.8 2 2.8",
        '9' => "M.6 5.6C3 6.8 3.8 4.4 3.8 2A1.85 1.95 0 1 0 3.8 2.01",
        'A' => "M0 6 2 0 4 6M.7 4.2H3.3",
        'B' => "M.2 2.8H2C4.2 2.8 4.2 0 2 0H.2V6H2C4.7 6 4.7 2.8 2 2.8",
        'C' => "M4 1C2.8-.8 0-.1 0 3S2.8 6.8 4 5",
        'D' => "M.2 0V6H1.4C4.9 6 4.9 0 1.4 0Z",
        'E' => "M3.8 0H.3V6H3.8M.3 2.9H3.2",
        'F' => "M3.8 0H.3V6M.3 2.9H3.2",
        'G' => "M4 1C2.8-.8 0-.1 0 3S3 6.6 4 5.3V3.3H2.4",
        'H' => "M.1 0V6M3.9 0V6M.1 2.9H3.9",
        'I' => "M.8 0H3.2M2 0V6M.8 6H3.2",
        'J' => "M3.4 0V4C3.4 6.6.5 6.5.3 4.6",
        'K' => "M.2 0V6M3.8 0 .2 3.7M1.5 2.5 4 6",
        'L' => "M.4 0V6H3.8",
        'M' => "M0 6V0L2 4 4 0V6",
        'N' => "M.1 6V0L3.9 6V0",
        'O' => "M2 0C-.8 0-.8 6 2 6S4.8 0 2 0",
        'P' => "M.3 6V0H2C4.5 0 4.5 3.4 2 3.4H.3",
        'Q' => "M2 0C-.8 0-.8 6 2 6S4.8 0 2 0M2.4 4.4 4 6.3",
        'R' => "M.3 6V0H2C4.4 0 4.4 3.2 2 3.2H.3M2 3.2 3.9 6",
        'S' => "M3.7.9C2.8-.6.3-.1.3 1.5.3 3.4 3.8 2.5 3.8 4.5 3.8 6.2 1 6.6.1 5",
        'T' => "M0 0H4M2 0V6",
        'U' => "M.1 0V4C.1 6.7 3.9 6.7 3.9 4V0",
        'V' => "M0 0 2 6 4 0",
        'W' => "M-.2 0 .8 6 2 2 3.2 6 4.2 0",
        'X' => "M0 0 4 6M4 0 0 6",
        'Y' => "M0 0 2 3.2 4 0M2 3.2V6",
        'Z' => "M.2 0H3.8L.2 6H3.8",
        '-' => "M.8 3.4H3.2",
        '_' => "M0 6.4H4",
        '+' => "M.2 3.2H3.8M2 1.4V5",
        '\'' => "M2 0V1.6",
        '↑' => "M2 6V0M0 2 2 0 4 2",
        '↓' => "M2 0V6M0 4 2 6 4 4",
        '←' => "M4.4 3H-.4M1.4 1.2-.4 3 1.4 4.8",
        '→' => "M-.4 3H4.4M2.6 1.2 4.4 3 2.6 4.8",
        _ => "M.4 0H3.6V6H.4Z",
    }
}

pub(crate) fn strokes(caption: &Caption) -> Element {
    let half_width = (caption.text.chars().count() as f64 * ADVANCE - (ADVANCE - 4.0)) / 2.0;
    let left = if caption.is_centred { -half_width } else { 0.0 };
    let (x, y, scale) = (rounded(caption.at.x), rounded(caption.at.y), caption.size / 9.6);
    let word = Group::new()
        .set("transform", format!("translate({x} {y}) scale({scale:.4}) translate({left:.2} -3)"))
        .set("fill", "none")
        .set("stroke", caption.colour.to_string())
        .set("stroke-linecap", "round");
    let place = |word: Group, (index, symbol): (usize, char)| {
        let shift = format!("translate({:.1})", index as f64 * ADVANCE);
        word.add(Path::new().set("d", glyph(symbol)).set("transform", shift))
    };
    caption.text.chars().enumerate().filter(|(_, symbol)| *symbol != ' ').fold(word, place).into()
}
