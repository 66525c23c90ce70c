//! The one public port. It passes each call on to the service that owns it, and knows messages only by their
//! descriptors, so a new RPC needs no code here. It reaches neither the database nor the bus.

mod bundler;
mod concurrency_limit;
mod connect;
mod discovery;
mod frames;
mod gzip;
mod heartbeat;
mod keys;
mod operators;
mod page;
mod pool;
mod protocols;
mod rate_limit;
mod relay;
mod replica;
mod replica_state;
mod replies;
mod route;
mod transport;
mod upload;
mod upstreams;

use std::sync::Arc;

pub use page::Page;
use pool::OwnId;
pub use pool::Pool;
pub use protocols::Origin;
use qipan_auth::Tokens;
use qipan_server::{Handler, Health, Lifecycle};
use qipan_wire::pb;
pub use rate_limit::Limits;
use tonic::codec::CompressionEncoding::Gzip;
use tonic::service::Routes;
pub use upstreams::Upstreams;

pub struct Config {
    /// The sites whose pages may call the API.
    pub origins: Vec<Origin>,
    pub page: Page,
    pub limits: Limits,
}

/// The gateway is ready once every service has been; after that, their faults are answered and not hidden.
pub fn start(
    upstreams: Upstreams,
    config: Config,
    tokens: &Tokens,
    health: &Health,
    lifecycle: &Lifecycle,
) -> Result<Handler, tower::BoxError> {
    let upstreams = Arc::new(upstreams);
    let id = uuid::Uuid::new_v4().to_string();
    keys::follow(upstreams.channel(|all| &all.matchmaking), tokens, health, lifecycle);
    heartbeat::start(&upstreams, &id, tokens, health, lifecycle);
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(pb::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let reflection = Routes::new(reflection().build_v1()?.accept_compressed(Gzip))
        .add_service(reflection().build_v1alpha()?.accept_compressed(Gzip))
        .prepare();
    let operators = operators::OperatorTokens::new(upstreams.channel(|all| &all.matchmaking));
    let rate_limiter = rate_limit::RateLimiter::start(config.limits, tokens, operators, lifecycle);
    let router = route::Router::new(OwnId(id.try_into()?), upstreams, reflection, rate_limiter, lifecycle.clone());
    Ok(protocols::handler(Arc::new(router), config.page, &config.origins))
}
