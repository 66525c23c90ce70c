//! Making Postgres roles, and granting them their rights.

use std::fmt;

use sqlx::{AssertSqlSafe, Connection};

use crate::schema::lock_schema;
use crate::{Db, Result};

/// Each is what stands between `GRANT` and `TO`, such as `SELECT ON t`.
pub type Grants = &'static [&'static str];

/// What the roles' names start with. It needs no quotes in SQL, and leaves room for the longest name.
#[derive(Clone, Debug)]
pub struct RolePrefix(String);

impl RolePrefix {
    pub fn new(text: &str) -> std::result::Result<Self, &'static str> {
        let is_plain = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
        let is_name = is_plain && text.len() <= 50 && text.starts_with(|first: char| first.is_ascii_lowercase());
        is_name
            .then(|| Self(text.to_owned()))
            .ok_or("must be a small letter, then up to 49 more, digits or underscores")
    }

    pub fn role(&self, name: &'static str) -> Role {
        Role(format!("{}_{name}", self.0))
    }
}

/// A role's name, which needs no quotes in SQL.
#[derive(Clone, Debug)]
pub struct Role(String);

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Db {
    /// Grants each role its rights, and first makes any that is missing, unable to log in. Only `PUBLIC` loses any,
    /// those in `not_public`, since the release before or after this one may be running too.
    pub async fn grant(&self, roles: &[(Role, Vec<&'static str>)], not_public: Grants) -> Result<()> {
        let mut connection = self.connect_for_changes().await?;
        let mut transaction = lock_schema(&mut connection).await?;
        let schema: String =
            sqlx::query_scalar("SELECT quote_ident(current_schema)").fetch_one(&mut *transaction).await?;
        let mut sql: String = not_public.iter().map(|right| format!("REVOKE {right} FROM PUBLIC;")).collect();
        for (role, grants) in roles {
            sql += &format!(
                "DO $$ BEGIN
                    IF to_regrole('{role}') IS NULL THEN CREATE ROLE {role}; END IF;
                EXCEPTION WHEN insufficient_privilege THEN
                    RAISE 'the role {role} does not exist, and this login may not make it';
                END $$;
                GRANT USAGE ON SCHEMA {schema} TO {role};"
            );
            sql.extend(grants.iter().map(|grant| format!("GRANT {grant} TO {role};")));
        }
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(connection.close().await?)
    }
}
