//! Colours, and the sets of them that do not come from a solid.

use std::fmt;

use serde::{Serialize, Serializer};

/// Red, green and blue in sRGB. It prints and serialises as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Colour(pub [u8; 3]);

/// From the seventh on, each is the colour farthest from those before it under protanopia, deuteranopia
/// and tritanopia alike, so a puzzle with few faces gets the most distinct ones.
const COLOUR_BLIND: [u32; 20] = [
    0xffffff, 0xffee00, 0x0044dd, 0xdd5500, 0x66ee88, 0x880000, 0xff88ff, 0x770077, 0x554444, 0xaa7755,
    0x9955cc, 0xaaccaa, 0xeebb44, 0x4488aa, 0x440099, 0xeebbee, 0xee8855, 0xccffcc, 0xdd0033, 0x556677,
];

impl Colour {
    pub(crate) const BLACK: Self = Self::hex(0x000000);
    pub(crate) const WHITE: Self = Self::hex(0xffffff);
    /// The puzzle's body, and lettering.
    pub(crate) const PLASTIC: Self = Self::hex(0x16181d);
    /// A sticker that does not matter.
    pub(crate) const GREY: Self = Self::hex(0x808080);

    pub(crate) const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// A CSS colour. The `#` may be left out, as shells make it awkward.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let colour: svgtypes::Color = text.parse().or_else(|_| format!("#{text}").parse()).ok()?;
        Some(Self([colour.red, colour.green, colour.blue]))
    }

    /// One of an endless run in which neighbours differ most.
    pub(crate) fn nth(index: usize) -> Self {
        let hue = (index as f64 * 137.508 + 212.0) % 360.0;
        Self::read(&format!("hsl({hue:.0}, 78%, {}%)", [60, 50, 70][index / 8 % 3])).unwrap_or(Self::GREY)
    }

    pub(crate) fn nth_for_colour_blind(index: usize) -> Self {
        Self::hex(COLOUR_BLIND[index % COLOUR_BLIND.len()])
    }

    /// This colour moved some `part` of the way to `other`.
    pub(crate) fn towards(self, other: Self, part: f64) -> Self {
        let mix =
            |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * part).round() as u8;
        Self([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel])))
    }

    /// The square of the distance between two colours.
    pub(crate) fn gap_to(self, other: Self) -> u32 {
        self.0.iter().zip(other.0).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
    }

    /// A colour for lettering on this one.
    pub(crate) fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1250 { Self::PLASTIC } else { Self::WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
