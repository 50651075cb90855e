//! From SVG to pixels.

use resvg::tiny_skia::{Pixmap, Transform};

use super::drawing::parse;
use crate::error::PictureError;

const MAX_SIZE: u32 = 8192;

/// The renderer takes a million elements, and a label is up to seven.
pub(crate) fn check_size(stickers: usize, has_labels: bool) -> Result<(), PictureError> {
    let (what, most) = if has_labels { ("a PNG with labels", 100_000) } else { ("a PNG", 900_000) };
    if stickers > most { Err(PictureError::TooLarge { what, most, unit: "stickers" }) } else { Ok(()) }
}

/// A PNG file with a clear background, whose longer side has `size` pixels.
pub(crate) fn encode(svg: &str, size: u32) -> Result<Vec<u8>, PictureError> {
    let too_large = PictureError::TooLarge { what: "a PNG", most: MAX_SIZE as usize, unit: "pixels a side" };
    if size > MAX_SIZE {
        return Err(too_large);
    }
    let tree = parse(svg).map_err(|error| PictureError::BadSvg(error.to_string()))?;
    let scale = size as f32 / tree.size().width().max(tree.size().height());
    let pixels = |length: f32| ((length * scale).round() as u32).max(1);
    let mut pixmap =
        Pixmap::new(pixels(tree.size().width()), pixels(tree.size().height())).ok_or(too_large.clone())?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|_| too_large)
}
