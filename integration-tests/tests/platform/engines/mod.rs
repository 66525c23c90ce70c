//! Outside engines as players and reviewers.
