//! Finished games as JSON Lines, CSV, Parquet and records.
