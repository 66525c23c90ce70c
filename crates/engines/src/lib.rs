//! A bridge to outside UCI, USI and GTP engines.
