//! Finding, exporting, importing and checking finished games.
