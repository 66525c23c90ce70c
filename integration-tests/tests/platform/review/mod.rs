//! Finished games at any ply, through any eyes.
