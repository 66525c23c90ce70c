mod analysis;
mod beliefs;
mod choices;
mod peeking;
