//! Gives each `sslmode` the meaning that it has in libpq, where sqlx's own differs.

use std::path::PathBuf;

use sqlx::postgres::{PgConnectOptions, PgSslMode};

use crate::{Error, Result};

enum Roots<'a> {
    File(PathBuf),
    Pem(&'a str),
}

/// The ways to connect, in the order in which to try them. `roots` is the value of `sslrootcert`.
pub(super) fn attempts(
    options: PgConnectOptions,
    mode: Option<&str>,
    roots: Option<&str>,
) -> Result<Vec<PgConnectOptions>> {
    let is_system = roots == Some("system");
    let own_roots = match roots {
        Some("system") => None,
        // sqlx's own extension.
        Some(pem) if pem.trim_start().starts_with("-----BEGIN") => Some(Roots::Pem(pem)),
        Some(file) => Some(Roots::File(file.into())),
        None => std::env::home_dir()
            .map(|home| home.join(".postgresql/root.crt"))
            .filter(|file| file.is_file())
            .map(Roots::File),
    };
    let encrypted = if own_roots.is_some() { PgSslMode::VerifyCa } else { PgSslMode::Require };
    let modes = match mode.unwrap_or(if is_system { "verify-full" } else { "prefer" }) {
        "verify-full" => vec![PgSslMode::VerifyFull],
        _ if is_system => return Err(Error::setting("sslrootcert=system needs sslmode=verify-full")),
        "verify-ca" if own_roots.is_none() => return Err(Error::setting("sslmode=verify-ca needs sslrootcert")),
        "verify-ca" | "require" => vec![encrypted],
        // libpq checks the certificate against any file of roots, and goes on in plain text if that fails, which is worse.
        "prefer" => vec![PgSslMode::Prefer, PgSslMode::Disable],
        "allow" => vec![PgSslMode::Disable, encrypted],
        "disable" => vec![PgSslMode::Disable],
        _ => return Err(Error::setting("sslmode must be disable, allow, prefer, require, verify-ca or verify-full")),
    };
    // sqlx has no authorities of its own: see `patches/webpki-roots`.
    let options = match own_roots.or_else(|| openssl_probe::probe().cert_file.map(Roots::File)) {
        Some(Roots::Pem(pem)) => options.ssl_root_cert_from_pem(pem.into()),
        Some(Roots::File(file)) => options.ssl_root_cert(file),
        None if matches!(modes[..], [PgSslMode::VerifyFull]) => {
            return Err(Error::setting("this system has no file of authorities to trust: give sslrootcert"));
        }
        None => options,
    };
    Ok(modes.into_iter().map(|mode| options.clone().ssl_mode(mode)).collect())
}

/// Whether the next way to connect is worth trying: TLS failed, or `pg_hba.conf` has no line for this way.
pub(super) fn is_wrong_way(error: &sqlx::Error) -> bool {
    const INVALID_AUTHORIZATION: &str = "28000";
    match error {
        sqlx::Error::Tls(_) => true,
        sqlx::Error::Io(error) => error.kind() == std::io::ErrorKind::InvalidData,
        error => {
            error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == INVALID_AUTHORIZATION)
        }
    }
}
