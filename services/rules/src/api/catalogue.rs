//! The catalogue of games.

use qipan_games::{SetupError, registry};
use qipan_server::Reply;
use qipan_wire::pb::catalogue_service_server::CatalogueService;
use qipan_wire::{ApiError, catalogue, pb};
use tonic::{Request, Response};

pub(crate) struct CatalogueApi;

#[tonic::async_trait]
impl CatalogueService for CatalogueApi {
    async fn list_games(&self, _: Request<pb::ListGamesRequest>) -> Reply<pb::ListGamesResponse> {
        let games = registry::all().iter().map(|game| catalogue::encode_game(game)).collect();
        Ok(Response::new(pb::ListGamesResponse { games }))
    }

    async fn describe_game(&self, request: Request<pb::DescribeGameRequest>) -> Reply<pb::DescribeGameResponse> {
        Ok(Response::new(describe(request.get_ref()).map_err(ApiError::from)?))
    }
}

fn describe(request: &pb::DescribeGameRequest) -> Result<pb::DescribeGameResponse, SetupError> {
    let game = registry::find(&request.game)?;
    catalogue::describe(game, &game.options(&request.options)?)
}
