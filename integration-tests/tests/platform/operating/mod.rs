//! What an operator does to the database: roles, restores and old partitions.
