//! The fields of a link to Twizzle, alg.cubing.net or our own explorer.

use crate::text::is_blank;

/// What a link holds, as plain text.
#[derive(Debug, Default)]
pub(crate) struct AlgLink {
    pub puzzle: Option<String>,
    /// The painted position of an explorer's address.
    pub stickers: String,
    pub setup: String,
    pub alg: String,
    /// The set-up is the position at the end of the alg.
    pub is_anchored_at_end: bool,
}

/// The link with which some text starts, and the text after it.
pub(crate) fn read(text: &str) -> Option<(AlgLink, &str)> {
    let text = text.trim_start_matches(is_blank);
    // A link that was pasted with plain spaces in it runs to its last field.
    let line = text.lines().next()?;
    let last_field = line.rfind('=').unwrap_or(0);
    let end = line[last_field..].find(is_blank).map_or(line.len(), |offset| last_field + offset);
    let (address, rest) = text.split_at(end);
    let (site, fields) = address.split_once(['?', '#']).unwrap_or((address, ""));
    let host = site.split_once("://").map_or(site, |(_, host)| host).split('/').next()?;
    let is_cubing_net = host.ends_with("alg.cubing.net");
    let is_web = site.starts_with("http://") || site.starts_with("https://");
    if site.contains(is_blank) || !(is_web || is_cubing_net || host.ends_with("twizzle.net")) {
        return None;
    }
    let moves = |value: &str| if is_cubing_net { unescaped(value) } else { value.to_owned() };
    let mut link = AlgLink::default();
    for (key, value) in form_urlencoded::parse(fields.split('#').next()?.as_bytes()) {
        match key.strip_prefix("experimental-").unwrap_or(&key) {
            "alg" => link.alg = moves(&value),
            "setup" | "setup-alg" => link.setup = moves(&value),
            "stickers" => link.stickers = value.into(),
            "puzzle" | "puzzle-description" => link.puzzle = Some(value.into()),
            "setup-anchor" => link.is_anchored_at_end = value == "end",
            "type" => link.is_anchored_at_end = value == "alg" || value == "reconstruction-end-with-setup",
            _ => {}
        }
    }
    Some((link, rest))
}

/// alg.cubing.net writes `_` for a space and `-` for a prime, and has codes for those signs themselves.
fn unescaped(value: &str) -> String {
    let plain = value.replace('_', " ").replace('-', "'");
    plain.replace("&#45;", "-").replace("&#95;", "_").replace("&#2b;", "+")
}
