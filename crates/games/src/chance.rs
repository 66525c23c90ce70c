//! Where shuffles and dice come from.

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

/// A source of chance outcomes. Rules never hold one: it is passed to each call that may draw.
pub trait Chance {
    /// A uniform number in `0..bound`, or 0 if `bound` is 0.
    fn below(&mut self, bound: u32) -> u32;

    /// A six-sided die.
    fn die(&mut self) -> u8 {
        self.below(6) as u8 + 1
    }

    /// A uniform number from 0 up to 1, for bots.
    fn uniform(&mut self) -> f32 {
        self.below(1 << 24) as f32 / (1 << 24) as f32
    }
}

impl dyn Chance + '_ {
    /// Fisher-Yates from the last item down: item `i` swaps with item `below(i + 1)`.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }

    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }
}

/// The secret behind all of one game's chance outcomes.
#[derive(Clone, PartialEq, Eq)]
pub struct Seed(pub [u8; 32]);

impl Seed {
    /// A seed for offline work: the SHA-256 of the number's eight big-endian bytes.
    pub fn from_number(number: u64) -> Self {
        Self(Sha256::digest(number.to_be_bytes()).into())
    }

    /// The SHA-256 of the seed, which is public from the start of a game.
    pub fn commitment(&self) -> [u8; 32] {
        Sha256::digest(self.0).into()
    }

    /// Outcome `n`: HMAC-SHA-256 of `n`'s eight big-endian bytes, whose first 16 bytes, read big-endian, are
    /// taken modulo `bound`. The bias is below 2^-96.
    pub fn outcome(&self, n: u64, bound: u32) -> u32 {
        // HMAC pads a short key with zeros to one block; doing so here leaves no error to handle.
        let mut key = [0; 64];
        key[..32].copy_from_slice(&self.0);
        let digest = Hmac::<Sha256>::new(&key.into()).chain_update(n.to_be_bytes()).finalize().into_bytes();
        let number = digest.iter().take(16).fold(0u128, |number, byte| number << 8 | u128::from(*byte));
        (number % u128::from(bound.max(1))) as u32
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

/// Draws a seed's outcomes in order and remembers them for the log.
pub struct SeededChance {
    seed: Seed,
    first: u64,
    drawn: Vec<u32>,
}

impl SeededChance {
    /// Starts at outcome `first`: the number that the game has drawn so far.
    pub fn new(seed: Seed, first: u64) -> Self {
        Self { seed, first, drawn: Vec::new() }
    }

    pub fn into_drawn(self) -> Vec<u32> {
        self.drawn
    }
}

impl Chance for SeededChance {
    fn below(&mut self, bound: u32) -> u32 {
        let outcome = self.seed.outcome(self.first + self.drawn.len() as u64, bound);
        self.drawn.push(outcome);
        outcome
    }
}

/// Gives logged outcomes back, so that replay runs no generator.
pub struct LoggedChance<'a> {
    left: &'a [u32],
    misfit: Option<FastChance>,
}

impl<'a> LoggedChance<'a> {
    pub fn new(outcomes: &'a [u32]) -> Self {
        Self { left: outcomes, misfit: None }
    }

    /// Whether the rules drew exactly the logged outcomes, each within its bound.
    pub fn fitted(&self) -> bool {
        self.misfit.is_none() && self.left.is_empty()
    }
}

impl Chance for LoggedChance<'_> {
    fn below(&mut self, bound: u32) -> u32 {
        match self.left.split_off_first() {
            Some(outcome) if *outcome < bound.max(1) => *outcome,
            _ => {
                // Varied outcomes, so that rules which redeal until a condition holds do not loop for ever.
                self.misfit.get_or_insert_with(|| FastChance::new(0)).below(bound)
            }
        }
    }
}

/// A quick, predictable generator for tests and search. Never for a real deal.
#[derive(Clone)]
pub struct FastChance(fastrand::Rng);

impl FastChance {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }
}

impl Chance for FastChance {
    fn below(&mut self, bound: u32) -> u32 {
        self.0.u32(..bound.max(1))
    }
}
