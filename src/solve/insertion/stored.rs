//! Keeping the tiers of a large puzzle in the cache. They are the same whether loaded or made.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use bytemuck::Pod;

use super::library::Library;
use super::tiers::{Member, Plan, Tier};
use crate::control::Stop;
use crate::table::{Cache, Key};

/// Raise it with any change to how tiers are made or laid out.
const VERSION: u32 = 1;
/// Tiers that take less time than this to make are not worth their room on disk.
const SLOW: Duration = Duration::from_secs(2);

/// The tiers of the problem with this fingerprint, from the cache or else from `make`.
pub fn load_or_make(
    cache: Option<&Cache>,
    fingerprint: u128,
    make: impl FnOnce() -> Result<Plan, Stop>,
) -> Result<Plan, Stop> {
    let key = Key::new("algs", VERSION, &fingerprint.to_le_bytes());
    if let Some(tiers) = cache.and_then(|cache| decode(&cache.load(&key)?)) {
        return Ok(tiers);
    }
    let (started, tiers) = (Instant::now(), make()?);
    if let Some(cache) = cache.filter(|_| started.elapsed() > SLOW) {
        // A full or read-only cache only means making them again.
        let _ = cache.store(&key, &encode(&tiers));
    }
    Ok(tiers)
}

/// Appends a list, after its length in bytes.
pub fn put<T: Pod>(bytes: &mut Vec<u8>, list: &[T]) {
    bytes.extend((size_of_val(list) as u64).to_le_bytes());
    bytes.extend(bytemuck::cast_slice::<T, u8>(list));
}

pub fn take<T: Pod>(bytes: &mut &[u8]) -> Option<Vec<T>> {
    let (length, rest) = bytes.split_first_chunk()?;
    let list;
    (list, *bytes) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    Some(bytemuck::pod_collect_to_vec(list))
}

fn encode(plan: &Plan) -> Vec<u8> {
    let mut bytes = vec![u8::from(plan.flat.is_some())];
    for Tier { swaps, cycles, members } in plan.tiers.iter().chain(&plan.flat) {
        swaps.encode(&mut bytes);
        cycles.encode(&mut bytes);
        put(
            &mut bytes,
            &members.iter().map(|member| [member.part as u32, member.length as u32]).collect::<Vec<_>>(),
        );
        for member in members {
            put(
                &mut bytes,
                &member
                    .known
                    .iter()
                    .map(|&([one, two, three], alg)| [one, two, three, alg])
                    .collect::<Vec<_>>(),
            );
        }
    }
    bytes
}

fn decode(mut bytes: &[u8]) -> Option<Plan> {
    let (has_flat, mut tiers) = (*bytes.split_off_first()? == 1, Vec::new());
    while !bytes.is_empty() {
        let (swaps, cycles, headings) =
            (Library::decode(&mut bytes)?, Library::decode(&mut bytes)?, take(&mut bytes)?);
        let member = |[part, length]: [u32; 2]| {
            let known = take(&mut bytes)?
                .into_iter()
                .map(|[one, two, three, alg]: [u32; 4]| ([one, two, three], alg))
                .collect();
            Some(Member { part: part as usize, known, length: length as usize, table: OnceLock::new() })
        };
        tiers.push(Tier { swaps, cycles, members: headings.into_iter().map(member).collect::<Option<_>>()? });
    }
    Some(Plan { flat: tiers.pop_if(|_| has_flat), tiers })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::merging::Merger;
    use crate::{Control, Metric, Puzzle};

    #[test]
    fn tiers_come_back_as_they_were_stored() {
        let puzzle = Puzzle::new("7x7x7").unwrap();
        let merger = Merger::new(puzzle.definition(), puzzle.moves(), Metric::Half);
        let tiers =
            super::super::tiers::plan(puzzle.structure(), puzzle.moves(), &merger, &Control::default())
                .unwrap();
        let bytes = encode(&tiers);
        assert!(tiers.tiers.len() == 2 && format!("{tiers:?}") == format!("{:?}", decode(&bytes).unwrap()));
        assert!(decode(&bytes[..bytes.len() - 1]).is_none());
    }
}
