//! The one public port. It passes each call on to the service that owns it, and knows messages only by their
//! descriptors, so a new RPC needs no code here. It reaches neither the database nor the bus.

mod bundler;
mod concurrency_limit;
mod connect;
mod discovery;
mod heartbeat;
mod operators;
mod page;
mod pool;
mod protocols;
mod rate_limit;
mod relay;
mod replica;
mod replica_state;
mod route;
mod transport;
mod upload;
mod upstreams;

use std::sync::Arc;

pub use page::Page;
pub use pool::Pool;
pub use protocols::Origin;
use qipan_auth::Tokens;
use qipan_server::{Handler, Health, Lifecycle};
use qipan_wire::pb;
pub use rate_limit::Limits;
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
) -> Result<Handler, tonic_reflection::server::Error> {
    let upstreams = Arc::new(upstreams);
    heartbeat::start(&upstreams, tokens, health, lifecycle);
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(pb::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let reflection = Routes::new(reflection().build_v1()?).add_service(reflection().build_v1alpha()?).prepare();
    let operators = operators::OperatorTokens::new(upstreams.channel(|all| &all.matchmaking));
    let rate_limiter = rate_limit::RateLimiter::start(config.limits, tokens, operators, lifecycle);
    let router = route::Router::new(upstreams, reflection, rate_limiter, lifecycle.clone());
    Ok(protocols::handler(Arc::new(router), config.page, &config.origins))
}
