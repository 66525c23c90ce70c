//! Reads a connection URL as libpq does. sqlx knows neither several hosts nor `target_session_attrs`.

use std::time::Duration;

use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;

use super::tls;
use crate::{Error, Result};

/// Short, so that play soon resumes when a name that led to a frozen server leads to a new one.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(1500);
const MAX_HOSTS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only the current primary will do.
    ReadWrite,
    ReadOnly,
}

/// Which servers `target_session_attrs` accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Any,
    ReadWrite,
    ReadOnly,
    Primary,
    Standby,
    PreferStandby,
}

pub(super) struct Host {
    /// `HOST:PORT`, for messages.
    pub(super) name: String,
    /// Some values of `sslmode` try a second way if the first is refused.
    pub(super) attempts: Vec<PgConnectOptions>,
}

pub(super) struct Url {
    pub(super) hosts: Vec<Host>,
    pub(super) target: Target,
    pub(super) connect_timeout: Duration,
}

/// A URL's query. Each part is kept as it was written, beside its decoded name and value.
struct Parameters<'a>(Vec<(&'a str, String, String)>);

impl<'a> Parameters<'a> {
    fn new(query: &'a str) -> Self {
        let decode = |part: &'a str| {
            let (name, value) = form_urlencoded::parse(part.as_bytes()).next()?;
            Some((part, name.into_owned(), value.into_owned()))
        };
        Self(query.split('&').filter_map(decode).collect())
    }

    /// Removes a parameter, so that sqlx does not see it.
    fn take(&mut self, names: &[&str]) -> Option<String> {
        self.0.extract_if(.., |(_, name, _)| names.contains(&name.as_str())).last().map(|(.., value)| value)
    }

    fn take_or_variable(&mut self, names: &[&str], variable: &str) -> Option<String> {
        self.take(names).or_else(|| std::env::var(variable).ok()).filter(|value| !value.is_empty())
    }

    fn rest(&self) -> String {
        Vec::from_iter(self.0.iter().map(|(part, ..)| *part)).join("&")
    }
}

impl Url {
    pub(super) fn parse(url: &str, access: Access) -> Result<Self> {
        let rest = url.strip_prefix("postgres://").or_else(|| url.strip_prefix("postgresql://"));
        let rest = rest.ok_or_else(|| Error::setting("it must start with postgres://"))?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (login, addresses) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));

        let mut parameters = Parameters::new(query);
        let target = parameters.take_or_variable(&["target_session_attrs"], "PGTARGETSESSIONATTRS");
        let connect_timeout = parameters.take_or_variable(&["connect_timeout"], "PGCONNECT_TIMEOUT");
        let mode = parameters.take_or_variable(&["sslmode", "ssl-mode"], "PGSSLMODE");
        let roots = parameters.take_or_variable(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");
        let (names, ports) = (parameters.take(&["host"]), parameters.take(&["port"]));

        let count = names.as_deref().unwrap_or(addresses).split(',').count();
        if count > MAX_HOSTS {
            return Err(Error::setting(format!("it may have at most {MAX_HOSTS} hosts")));
        } else if ports.as_ref().is_some_and(|ports| ![1, count].contains(&ports.split(',').count())) {
            return Err(Error::setting("it must have one port, or one for each host"));
        }
        let host = |index| {
            let nth = |list: &str| list.split(',').cycle().nth(index).unwrap_or_default().to_owned();
            let mut query = form_urlencoded::Serializer::new(parameters.rest());
            query.extend_pairs(names.as_deref().map(|names| ("host", nth(names))));
            query.extend_pairs(ports.as_deref().map(|ports| ("port", nth(ports))));
            let options: PgConnectOptions =
                format!("postgres://{login}{}{path}?{}", nth(addresses), query.finish()).parse()?;
            // PgBouncer refuses `extra_float_digits`, which only matters to numbers that are sent as text.
            let options = options.disable_statement_logging().extra_float_digits(None);
            let name = format!("{}:{}", options.get_host(), options.get_port());
            Ok(Host { name, attempts: tls::attempts(options, mode.as_deref(), roots.as_deref())? })
        };
        Ok(Self {
            hosts: (0..count).map(host).collect::<Result<_>>()?,
            target: Target::parse(target.as_deref().unwrap_or("any"), access)?,
            connect_timeout: connect_timeout.map_or(Ok(CONNECT_TIMEOUT), |text| seconds(&text))?,
        })
    }
}

/// Zero or less means no limit of its own.
fn seconds(text: &str) -> Result<Duration> {
    let seconds: i32 = text.trim().parse().map_err(|_| Error::setting("connect_timeout must be whole seconds"))?;
    Ok(Duration::from_secs(if seconds > 0 { seconds.unsigned_abs().into() } else { 3600 }))
}

impl Target {
    fn parse(text: &str, access: Access) -> Result<Self> {
        let target = match text {
            "any" => Self::Any,
            "read-write" => Self::ReadWrite,
            "read-only" => Self::ReadOnly,
            "primary" => Self::Primary,
            "standby" => Self::Standby,
            "prefer-standby" => Self::PreferStandby,
            _ => {
                let known = "any, read-write, read-only, primary, standby or prefer-standby";
                return Err(Error::setting(format!("target_session_attrs must be {known}")));
            }
        };
        match (access, target) {
            (Access::ReadOnly, _) => Ok(target),
            (Access::ReadWrite, Self::Any | Self::ReadWrite | Self::Primary) => Ok(Self::ReadWrite),
            (Access::ReadWrite, _) => Err(Error::setting(format!(
                "this must write to the database, so target_session_attrs cannot be {text}"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts(url: &str) -> Vec<String> {
        Url::parse(url, Access::ReadWrite).unwrap().hosts.into_iter().map(|host| host.name).collect()
    }

    #[test]
    fn hosts_are_listed_in_either_of_libpqs_ways() {
        assert_eq!(hosts("postgres://u:p%40,x@a:1,[::1]:2,c:3/db"), ["a:1", "[::1]:2", "c:3"]);
        assert_eq!(hosts("postgresql:///db?host=a,b&port=1,2&user=u"), ["a:1", "b:2"]);
        assert_eq!(hosts("postgres://u@a,b/db?port=7&target_session_attrs=read-write"), ["a:7", "b:7"]);
        let url = Url::parse("postgres://a%20b@h:1,i:2/d?application_name=x%26y", Access::ReadWrite).unwrap();
        let second = &url.hosts[1].attempts[0];
        assert_eq!((second.get_username(), second.get_database()), ("a b", Some("d")));
        assert_eq!(second.get_application_name(), Some("x&y"));
    }

    #[test]
    fn a_bad_url_is_refused_with_its_cause_and_without_its_password() {
        for (query, cause) in [
            ("target_session_attrs=standby", "must write"),
            ("target_session_attrs=leader", "prefer-standby"),
            ("host=a,b,c&port=1,2", "one for each host"),
            ("connect_timeout=soon", "whole seconds"),
            ("sslmode=required", "verify-full"),
            ("sslmode=verify-ca", "sslrootcert"),
            ("sslmode=require&sslrootcert=system", "verify-full"),
        ] {
            let Err(error) = Url::parse(&format!("postgres://u:hunter2@h/db?{query}"), Access::ReadWrite) else {
                panic!("{query} was accepted")
            };
            assert!(error.to_string().contains(cause) && !error.to_string().contains("hunter2"), "{query}: {error}");
        }
    }
}
