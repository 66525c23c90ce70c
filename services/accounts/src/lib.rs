//! Players, their tokens and their bans.

mod api;
mod context;
pub mod grants;
mod keys;
mod names;
mod oidc;
mod sign_in_policy;
pub mod store;

pub use context::{Context, Dependencies};
pub use oidc::{Provider, ProviderConfig, ProviderError, provider_url};
use qipan_wire::internal::key_service_server::KeyServiceServer;
use qipan_wire::pb::player_service_server::PlayerServiceServer;
pub use sign_in_policy::SignInPolicy;
use tonic::service::Routes;

use crate::api::PlayerApi;

/// Starts the background work, and adds this service's calls to `routes`.
pub async fn start(context: Context, policy: SignInPolicy, routes: Routes) -> Routes {
    keys::announce(&context, policy.token_keys.clone()).await;
    let routes = routes.add_service(KeyServiceServer::new(keys::KeyApi(context.clone())));
    routes.add_service(PlayerServiceServer::new(PlayerApi::start(context, policy)))
}
