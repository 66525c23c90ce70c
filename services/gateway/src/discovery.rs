//! Follows the replicas behind a service's names, such as a headless Service's, as they come and go.

use std::collections::BTreeSet;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use http::Uri;
use qipan_server::Lifecycle;

const PERIOD: Duration = Duration::from_secs(1);
const LOOK_UP_TIMEOUT: Duration = Duration::from_secs(5);

/// Calls `on_change` with every replica's address, whenever those change.
pub(crate) fn follow(names: &[Uri], lifecycle: &Lifecycle, on_change: impl Fn(BTreeSet<SocketAddr>) + Send + 'static) {
    let mut resolver = Resolver::new(names.iter().filter_map(Uri::authority).map(ToString::to_string));
    lifecycle.spawn("discovery", async move {
        loop {
            if let Some(addresses) = resolver.refresh(look_up).await {
                on_change(addresses);
            }
            tokio::time::sleep(PERIOD).await;
        }
    });
}

async fn look_up(name: String) -> io::Result<BTreeSet<SocketAddr>> {
    Ok(tokio::time::timeout(LOOK_UP_TIMEOUT, tokio::net::lookup_host(name)).await??.collect())
}

struct Resolver(Vec<Name>);

struct Name {
    text: String,
    addresses: BTreeSet<SocketAddr>,
    is_failing: bool,
}

impl Resolver {
    fn new(names: impl Iterator<Item = String>) -> Self {
        Self(names.map(|text| Name { text, addresses: BTreeSet::new(), is_failing: false }).collect())
    }

    /// A name that does not resolve keeps its last addresses, so that play outlasts a fault of DNS.
    async fn refresh<F: Future<Output = io::Result<BTreeSet<SocketAddr>>>>(
        &mut self,
        look_up: impl Fn(String) -> F,
    ) -> Option<BTreeSet<SocketAddr>> {
        let answers = futures::future::join_all(self.0.iter().map(|name| look_up(name.text.clone()))).await;
        let mut has_changed = false;
        for (name, answer) in self.0.iter_mut().zip(answers) {
            let was_failing = std::mem::replace(&mut name.is_failing, answer.is_err());
            match answer {
                Ok(addresses) => has_changed |= std::mem::replace(&mut name.addresses, addresses) != name.addresses,
                Err(error) if !was_failing => tracing::warn!(name = name.text, %error, "a name does not resolve"),
                Err(_) => {}
            }
        }
        has_changed.then(|| self.0.iter().flat_map(|name| name.addresses.iter().copied()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replicas(ports: &[u16]) -> BTreeSet<SocketAddr> {
        ports.iter().map(|port| ([127, 0, 0, 1], *port).into()).collect()
    }

    async fn answer(resolver: &mut Resolver, ports: Option<&[u16]>) -> Option<BTreeSet<SocketAddr>> {
        resolver.refresh(|_| async move { ports.map(replicas).ok_or_else(|| io::Error::other("no answer")) }).await
    }

    #[tokio::test]
    async fn replicas_come_and_go_but_a_failed_look_up_changes_nothing() {
        let mut resolver = Resolver::new(["rules:7702".to_owned()].into_iter());
        assert_eq!(answer(&mut resolver, Some(&[1, 2])).await, Some(replicas(&[1, 2])));
        assert_eq!(answer(&mut resolver, None).await, None);
        assert_eq!(answer(&mut resolver, Some(&[2, 1])).await, None);
        assert_eq!(answer(&mut resolver, Some(&[2, 3])).await, Some(replicas(&[2, 3])));
    }
}
