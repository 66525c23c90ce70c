//! A role above the player's does not outlive the session that granted it.

use jsonwebtoken::{EncodingKey, Header};
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use super::issuer::{FIRST_KEY, Issuer};
use super::{console, shut_out};
use crate::harness::*;

in_both_modes!(a_role_ends_with_the_console_token_that_granted_it, an_api_token_of_release_1_calls_as_a_player);
when_embedded!(a_role_ends_with_the_session_of_an_account_that_never_signs_in_again);

const YEAR_MS: i64 = 365 * 86_400_000;

async fn a_role_ends_with_the_console_token_that_granted_it(mode: Mode) {
    let platform = Platform::start(mode).await;
    let operator = console(&platform, &["--life", "1h"]).await.client;
    let end = operator.me().await.unwrap().1.expire_time_ms;
    for role in [pb::Role::Operator, pb::Role::Analyst] {
        let (described, token) = operator.create_api_token("script", role, 365).await.unwrap();
        let session = operator.with_token(&token).unwrap().me().await.unwrap().1;
        assert_eq!((session.role(), session.expire_time_ms, described.expire_time_ms), (role, end, end));
        assert_eq!(operator.api_tokens("").await.unwrap()[0], described);
    }
    let (bot, _) = operator.create_api_token("bot", pb::Role::Player, 365).await.unwrap();
    assert_eq!(bot.expire_time_ms, bot.create_time_ms / 1000 * 1000 + YEAR_MS);

    let lasting = console(&platform, &["--life", "30d"]).await.client;
    let (week, _) = lasting.create_api_token("week", pb::Role::Operator, 7).await.unwrap();
    assert_eq!(week.expire_time_ms / 1000 - week.create_time_ms / 1000, 7 * 86_400);
}

async fn a_role_ends_with_the_session_of_an_account_that_never_signs_in_again() {
    let issuer = Issuer::start().await;
    let platform = issuer.platform(Mode::Embedded).env("QIPAN_OIDC_SESSION_LIFE", "2h").start().await;
    let script = async |seconds_left: i64| {
        let mut claims = issuer.claims("ada", &["owners"]);
        let end = claims["iat"].as_i64().unwrap() + seconds_left;
        claims["iat"] = json!(end - 7200);
        let ada = platform.client().sign_in(&FIRST_KEY.sign(&claims), "").await.ok()?.1.client;
        let (described, token) = ada.create_api_token("script", pb::Role::Operator, 365).await.ok()?;
        assert_eq!(described.expire_time_ms, end * 1000);
        Some(ada.with_token(&token).unwrap())
    };
    script(7200).await.unwrap().bans().await.unwrap();
    // On a slow machine a short session can be over before its token is made.
    let last = eventually("a token in a short session", async || script(3).await).await;
    assert_eq!(shut_out(&last).await, Reason::TokenExpired);
}

async fn an_api_token_of_release_1_calls_as_a_player(mode: Mode) {
    let platform = Platform::start(mode).await;
    let (ada, id, expires) = (platform.guest("Ada").await, uuid::Uuid::now_v7(), now_ms() + YEAR_MS);
    // The row and the claims that release 1 makes for an operator.
    let literal = |id: uuid::Uuid| format!("{}'{}'", if mode == Mode::Embedded { "x" } else { "" }, id.simple());
    let (token_id, player_id) = (literal(id), literal(ada.player.id.parse().unwrap()));
    let insert = sqlx::raw_sql(AssertSqlSafe(format!(
        "INSERT INTO api_tokens (id, player_id, label, role, created_ms, expires_ms)
        VALUES ({token_id}, {player_id}, 'old', 3, 0, {expires})"
    )));
    if mode == Mode::Embedded {
        let file = platform.path("data/qipan.sqlite");
        insert.execute(&mut SqliteConnection::connect(file.to_str().unwrap()).await.unwrap()).await.unwrap();
    } else {
        insert.execute(&mut platform.database().connect().await).await.unwrap();
    }
    let (sub, jti) = (&ada.player.id, id.to_string());
    let claims =
        json!({"iss": "qipan", "sub": sub, "role": "operator", "exp": expires / 1000, "kind": "api", "jti": jti});
    let key = EncodingKey::from_secret(SECRET.as_bytes()).unwrap();
    let old = ada.client.with_token(&jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()).unwrap();

    let (player, session) = old.me().await.unwrap();
    assert_eq!((&player, session.role()), (&ada.player, pb::Role::Player));
    assert_refused(old.bans().await, Code::PermissionDenied, Reason::RoleRequired);
    let listed = old.api_tokens("").await.unwrap().remove(0);
    assert_eq!((&listed.id, listed.role(), listed.expire_time_ms), (&jti, pb::Role::Player, expires));
}
