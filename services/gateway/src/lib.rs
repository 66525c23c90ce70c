//! The one public port. It passes each call on to the service that owns it without decoding it, so a new RPC needs
//! no code here. It holds no state, and reaches neither the database nor the bus.

mod heartbeat;
mod pool;
mod relay;
mod route;

use std::sync::Arc;

pub use pool::Pool;
use qipan_runtime::{Handler, Health, Lifecycle, Tokens};
use qipan_wire::pb;
use tonic::service::Routes;

pub struct Upstreams {
    pub archive: Pool,
    pub clocks: Pool,
    pub matchmaking: Pool,
    pub projection: Pool,
    pub rules: Pool,
}

/// The gateway is ready once every service has been; after that, their faults are answered and not hidden.
pub fn start(
    upstreams: Upstreams,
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
    let router = Arc::new(route::Router { upstreams, reflection, lifecycle: lifecycle.clone() });
    Ok(Handler::new(tower::service_fn(move |request| {
        let router = Arc::clone(&router);
        async move { Ok(router.route(request).await) }
    })))
}
