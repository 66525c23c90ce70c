//! The private key that signs tokens, and its rotation.

use jsonwebtoken::jwk::JwkSet;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};

use crate::harness::*;

on_the_stack!(a_signing_key_is_brought_in_and_rotated_and_then_the_shared_secret_makes_no_operator);

const KEY: &str = "QIPAN_SIGNING_KEY";
const OLD_KEY: &str = "QIPAN_OLD_SIGNING_KEY";
const NEXT_KEY: &str = "the key that takes over from the first one";

/// Asks projection, which learns of keys through the database.
async fn is_accepted(client: &Client) -> bool {
    match client.view_stub().list_live_games(pb::ListLiveGamesRequest::default()).await {
        Ok(_) => true,
        refused => {
            assert_refused(refused, Code::Unauthenticated, Reason::TokenInvalid);
            false
        }
    }
}

async fn until_refused(client: &Client) {
    eventually("a key to be withdrawn", async || (!is_accepted(client).await).then_some(())).await;
}

async fn console_token(platform: &Platform, variables: &[(&str, &str)]) -> Client {
    let mut command = platform.command(&["token"]);
    command.envs(variables.iter().copied());
    platform.client().with_token(&finish(command, "").await.success()).unwrap()
}

async fn a_signing_key_is_brought_in_and_rotated_and_then_the_shared_secret_makes_no_operator() {
    let mut platform = Platform::start(Mode::Stack).await;
    let (early, minted) = (platform.guest("Ada").await, console_token(&platform, &[]).await);

    platform.reconfigure(Service::Matchmaking, &[(KEY, SIGNING_KEY), (OLD_KEY, "shared")]).await;
    let later = platform.guest("Bo").await;
    Game::between(&[early.clone(), later.clone()], unclocked("xiangqi")).await.play("h2e2 h9g7").await;
    let refreshed = early.client.player_stub().refresh_token(pb::RefreshTokenRequest::default()).await.unwrap();
    let refreshed = early.client.with_token(&refreshed.get_ref().token).unwrap();

    let laundered = minted.player_stub().refresh_token(pb::RefreshTokenRequest::default()).await.unwrap();
    let laundered = minted.with_token(&laundered.get_ref().token).unwrap();

    let header = jsonwebtoken::decode_header(&later.token).unwrap();
    let published = eventually("the key to be published", async || {
        let answer = http("GET", &format!("{}/.well-known/jwks.json", platform.url()), &[], "").await;
        serde_json::from_slice::<JwkSet>(&answer.body).unwrap().find(header.kid.as_ref().unwrap()).cloned()
    });
    let key = DecodingKey::from_jwk(&published.await).unwrap();
    let claims = jsonwebtoken::decode::<serde_json::Value>(&later.token, &key, &Validation::new(Algorithm::EdDSA))
        .unwrap()
        .claims;
    assert_eq!(claims["sub"], later.player.id);

    platform.reconfigure(Service::Matchmaking, &[(KEY, NEXT_KEY), (OLD_KEY, SIGNING_KEY)]).await;
    until_refused(&minted).await;
    assert!(!is_accepted(&laundered).await);
    assert!(!is_accepted(&early.client).await && is_accepted(&refreshed).await && is_accepted(&later.client).await);
    assert!(is_accepted(&console_token(&platform, &[(KEY, NEXT_KEY)]).await).await);
    // The secret still makes the bots' tokens, but only as players.
    let bot = |role| {
        let (player, expires) =
            (qipan_table::Bot::all().next().unwrap().id(), qipan_table::Timestamp(now_ms() + 600_000));
        let caller = qipan_auth::Caller { player, role, expires, credential: qipan_auth::Credential::Console };
        platform.client().with_token(&platform.tokens().issue(caller).unwrap()).unwrap()
    };
    assert!(is_accepted(&bot(qipan_auth::Role::Player)).await && !is_accepted(&bot(qipan_auth::Role::Operator)).await);

    platform.reconfigure(Service::Matchmaking, &[(OLD_KEY, "")]).await;
    until_refused(&later.client).await;
    assert!(is_accepted(&platform.guest("Cy").await.client).await);
}
