//! Words of moves with their effects: short ones for any coset, bred ones that move few pieces, and random ones.

mod breeder;
mod packed_moves;
mod random_moves;
mod word_chain;

pub(crate) use breeder::{Breeder, Judge};
pub(crate) use packed_moves::{PackedMoves, Word};
pub(crate) use random_moves::random_moves;
pub(crate) use word_chain::WordChain;
