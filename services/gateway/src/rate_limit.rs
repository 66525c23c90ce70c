//! How often each player and each address may call. Every replica counts by itself.

use std::convert::Infallible;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use http::request::Parts;
use http::{HeaderMap, HeaderName};
use ipnet::IpNet;
use qipan_auth::{Caller, Role, Tokens, console};
use qipan_server::{Lifecycle, LimitKey, Peer};
use qipan_table::{Bot, PlayerId};
use qipan_wire::{ApiError, Reason};

use crate::operators::OperatorTokens;

pub(crate) const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
const EVICTION_INTERVAL: Duration = Duration::from_secs(10);

/// Each rate is in calls a minute, all of which may come in one burst. Zero is no limit.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub sign_ins_per_address: u32,
    pub calls_per_address: u32,
    pub calls_per_player: u32,
    /// The proxies whose `X-Forwarded-For` is trusted.
    pub trusted_proxies: Vec<IpNet>,
    pub unlimited: Vec<IpNet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CallClass {
    /// What a game in progress needs. It has its own limits, which no other calls can use up.
    Play,
    SignIn,
    Other,
}

pub(crate) struct RateLimiter {
    limits: Limits,
    tokens: Tokens,
    operators: OperatorTokens,
    sign_ins: Rate<IpAddr>,
    addresses: Rate<IpAddr>,
    players: Rate<(PlayerId, CallClass)>,
}

struct Rate<K: Hash + Eq + Clone>(Option<(NonZeroU32, DefaultKeyedRateLimiter<K>)>);

impl<K: Hash + Eq + Clone> Rate<K> {
    fn per_minute(calls: u32) -> Self {
        Self(NonZeroU32::new(calls).map(|calls| (calls, DefaultKeyedRateLimiter::keyed(Quota::per_minute(calls)))))
    }

    fn check(&self, key: &K, who: &str, what: &str) -> Result<(), ApiError> {
        let Some((calls, limiter)) = &self.0 else { return Ok(()) };
        limiter.check_key(key).map_err(|not_until| ApiError {
            retry_delay: Some(not_until.wait_time_from(limiter.clock().now())),
            ..ApiError::new(Reason::RateLimited, format_args!("{who} may make {calls} {what} a minute"))
        })
    }

    fn evict_idle(&self) {
        if let Some((_, limiter)) = &self.0 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

impl RateLimiter {
    pub(crate) fn start(
        limits: Limits,
        tokens: &Tokens,
        operators: OperatorTokens,
        lifecycle: &Lifecycle,
    ) -> Arc<Self> {
        let rate_limiter = Arc::new(Self {
            sign_ins: Rate::per_minute(limits.sign_ins_per_address),
            addresses: Rate::per_minute(limits.calls_per_address),
            players: Rate::per_minute(limits.calls_per_player),
            tokens: tokens.clone(),
            operators,
            limits,
        });
        let this = Arc::clone(&rate_limiter);
        lifecycle.every("rate limits", EVICTION_INTERVAL, move || {
            this.sign_ins.evict_idle();
            this.addresses.evict_idle();
            this.players.evict_idle();
            this.operators.evict_idle();
            std::future::ready(Ok::<_, Infallible>(()))
        });
        rate_limiter
    }

    pub(crate) fn tokens(&self) -> &Tokens {
        &self.tokens
    }

    /// Counts a call against its rates. Returns the player and address that its other limits are counted by.
    pub(crate) fn check(&self, head: &Parts, caller: Option<Caller>, class: CallClass) -> Result<LimitKey, ApiError> {
        let peer = head.extensions.get::<Peer>();
        let address = peer.and_then(|peer| self.limits.client_address(peer.0.ip(), &head.headers));
        let address = address.filter(|_| !caller.is_some_and(|caller| self.is_exempt(caller, &head.headers)));
        let limit_key = LimitKey { player: caller.map(|caller| caller.player), address };
        let Some(address) = address else { return Ok(limit_key) };
        match (class, limit_key.player) {
            (CallClass::SignIn, _) => self.sign_ins.check(&address, "an address", "sign-ins")?,
            (_, None) => self.addresses.check(&address, "an address", "calls")?,
            (CallClass::Play, Some(player)) => self.players.check(&(player, class), "a player", "calls")?,
            // The player is checked first, so that their refused calls do not use up the rate of a shared address.
            (CallClass::Other, Some(player)) => {
                self.players.check(&(player, class), "a player", "calls")?;
                self.addresses.check(&address, "an address", "calls")?;
            }
        }
        Ok(limit_key)
    }

    /// Only a program that holds the secret has a token for a built-in bot or for a player of `qipan load`.
    fn is_exempt(&self, caller: Caller, headers: &HeaderMap) -> bool {
        console::is_load_player(caller.player)
            || Bot::of(caller.player).is_some()
            || (caller.role == Role::Operator && self.operators.is_valid(caller, headers))
    }
}

impl Limits {
    /// The address that a call counts against, unless it is unlimited.
    fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> Option<IpAddr> {
        let is_in = |networks: &[IpNet], address: IpAddr| networks.iter().any(|network| network.contains(&address));
        let lines = headers.get_all(FORWARDED_FOR).iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')).peekable();
        let mut address = peer.to_canonical();
        // Each proxy appends its caller, so all to the left of the last trusted one may be made up.
        while let Some(hop) = hops.peek().filter(|_| is_in(&self.trusted_proxies, address)).and_then(|hop| parse(hop)) {
            address = hop;
            hops.next();
        }
        // A hop is left over if an untrusted proxy forwarded the call. That is limited even from an unlimited address.
        (hops.peek().is_some() || !is_in(&self.unlimited, address)).then(|| network_of(address))
    }
}

fn parse(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop.parse().ok().or_else(|| hop.parse::<SocketAddr>().ok().map(|socket| socket.ip()));
    address.map(|address: IpAddr| address.to_canonical())
}

/// One subscriber has a whole /64 of IPv6.
fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client_address(peer: &str, forwarded: &[&'static str]) -> Option<String> {
        let networks = |text: &str| vec![text.parse().unwrap()];
        let limits =
            Limits { trusted_proxies: networks("10.0.0.0/8"), unlimited: networks("127.0.0.0/8"), ..Limits::default() };
        let mut headers = HeaderMap::new();
        for line in forwarded {
            headers.append(FORWARDED_FOR, http::HeaderValue::from_static(line));
        }
        limits.client_address(peer.parse().unwrap(), &headers).map(|address| address.to_string())
    }

    #[test]
    fn a_forwarded_address_counts_only_as_far_as_the_proxies_are_trusted() {
        assert_eq!(client_address("192.0.2.1", &["198.51.100.7"]).unwrap(), "192.0.2.1");
        assert_eq!(client_address("10.0.0.1", &["198.51.100.7"]).unwrap(), "198.51.100.7");
        assert_eq!(client_address("10.0.0.1", &["127.0.0.1, 198.51.100.7:4711", "10.0.0.2"]).unwrap(), "198.51.100.7");
        assert_eq!(client_address("10.0.0.1", &["198.51.100.7, unknown"]).unwrap(), "10.0.0.1");
    }

    #[test]
    fn an_unlimited_address_is_limited_when_it_forwards_for_others() {
        assert_eq!(client_address("::ffff:127.0.0.1", &[]), None);
        assert_eq!(client_address("127.0.0.1", &["198.51.100.7"]).unwrap(), "127.0.0.1");
    }

    #[test]
    fn an_ipv6_network_is_one_address() {
        assert_eq!(client_address("2001:db8:0:1:a:b:c:d", &[]).unwrap(), "2001:db8:0:1::");
    }
}
