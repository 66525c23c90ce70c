//! The two databases, and the clauses in which their SQL differs.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Postgres,
    Sqlite,
}

/// Each marker, with its text for Postgres and for SQLite. SQLite has one writer at a time, and needs no row locks.
const CLAUSES: [(&str, &str, &str); 6] = [
    (
        "{IN $1}",
        "= ANY (ARRAY(SELECT encode(substring($1::bytea FROM start FOR 16), 'hex')::uuid \
            FROM generate_series(1, length($1::bytea), 16) AS start))",
        "IN (WITH RECURSIVE starts (start) AS (SELECT 1 UNION ALL SELECT start + 16 FROM starts \
            WHERE start + 16 < length($1)) SELECT substr($1, start, 16) FROM starts)",
    ),
    ("{IN NUMBERS}", "= ANY (string_to_array(", "IN (SELECT value FROM json_each('[' || "),
    ("{END}", ", ',')::bigint[])", " || ']'))"),
    ("{BYTEWISE}", r#"COLLATE "C""#, ""),
    ("{FOR UPDATE}", "FOR UPDATE", ""),
    ("{SKIP LOCKED}", "FOR UPDATE SKIP LOCKED", ""),
];

impl Dialect {
    pub(crate) fn expand(self, mut sql: String) -> String {
        if sql.contains('{') {
            for (marker, postgres, sqlite) in CLAUSES {
                sql = sql.replace(marker, if self == Self::Postgres { postgres } else { sqlite });
            }
        }
        sql
    }
}

/// The value for `{IN NUMBERS}`.
pub fn listed(numbers: impl IntoIterator<Item = i64>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}
