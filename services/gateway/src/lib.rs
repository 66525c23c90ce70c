//! The one public port. It passes each call on to the service that owns it, and knows messages only by their
//! descriptors, so a new RPC needs no code here. It reaches neither the database nor the bus.

mod bundler;
mod connect;
mod discovery;
mod entrance;
mod heartbeat;
mod limits;
mod operators;
mod page;
mod places;
mod pool;
mod relay;
mod replica;
mod request;
mod route;
mod standing;
mod transport;
mod upstreams;

use std::sync::Arc;

pub use entrance::Origin;
pub use limits::Limits;
pub use page::Page;
pub use pool::Pool;
use qipan_runtime::{Handler, Health, Lifecycle, Tokens};
use qipan_wire::pb;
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
    let operators = operators::Operators::new(upstreams.channel(|all| &all.matchmaking));
    let meter = limits::Meter::start(config.limits, tokens, operators, lifecycle);
    let router = route::Router::new(upstreams, reflection, meter, lifecycle.clone());
    Ok(entrance::handler(Arc::new(router), config.page, &config.origins))
}
