//! Tells the protocols apart: gRPC, gRPC-Web, Connect, and a browser that wants the page.

use std::convert::Infallible;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use http::header::{CONTENT_TYPE, HeaderName};
use http::{HeaderValue, Method, Request, Response, Uri};
use qipan_server::{Handler, is_grpc};
use tonic::body::Body;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use crate::page::Page;
use crate::route::Router;
use crate::{connect, keys};

const GRPC_WEB: [&str; 4] = [
    "application/grpc-web",
    "application/grpc-web+proto",
    "application/grpc-web-text",
    "application/grpc-web-text+proto",
];
const EXPOSED_HEADERS: [&str; 6] = [
    "connect-content-encoding",
    "grpc-encoding",
    "grpc-message",
    "grpc-status",
    "grpc-status-details-bin",
    "retry-after",
];
/// The longest that Chromium keeps a preflight's answer.
const PREFLIGHT_MAX_AGE: Duration = Duration::from_secs(7200);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Any,
    Only(HeaderValue),
}

impl FromStr for Origin {
    type Err = &'static str;

    /// Browsers send an origin in lower case, with no path and no default port.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_ascii_lowercase();
        if text == "*" {
            return Ok(Self::Any);
        }
        let read = || {
            let uri = text.parse::<Uri>().ok().filter(|uri| uri.path() == "/" && uri.query().is_none())?;
            let (scheme, host) = (uri.scheme_str()?, uri.host().filter(|host| !host.contains('*'))?);
            let port = uri.port_u16().filter(|port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
            let port = port.map(|port| format!(":{port}")).unwrap_or_default();
            HeaderValue::try_from(format!("{scheme}://{host}{port}")).ok()
        };
        read().map(Self::Only).ok_or("must be * or an origin such as https://play.example.org")
    }
}

pub(crate) fn handler(router: Arc<Router>, page: Page, origins: &[Origin]) -> Handler {
    let (shared, page) = (Arc::clone(&router), Arc::new(page));
    let web = service_fn(move |request| {
        let (router, page) = (Arc::clone(&shared), Arc::clone(&page));
        async move { Ok(serve_web(router, &page, request).await) }
    });
    let web = Arc::new(if origins.is_empty() { Handler::new(web) } else { Handler::new(cors(origins).layer(web)) });
    Handler::new(service_fn(move |request: Request<Body>| {
        let (router, web) = (Arc::clone(&router), Arc::clone(&web));
        async move {
            if is_grpc(request.headers()) {
                Ok(router.route(request).await)
            } else {
                (*web).clone().oneshot(request).await
            }
        }
    }))
}

async fn serve_web(router: Arc<Router>, page: &Page, request: Request<Body>) -> Response<Body> {
    if request.headers().get(CONTENT_TYPE).is_some_and(|kind| GRPC_WEB.iter().any(|known| kind == known)) {
        let grpc = service_fn(move |request| {
            let router = Arc::clone(&router);
            async move { Ok::<_, Infallible>(router.route(request).await) }
        });
        let Ok(response) = GrpcWebLayer::new().layer(grpc).oneshot(request).await;
        response
    } else if request.uri().path().starts_with("/qipan.v") {
        connect::call(&router, request).await
    } else if request.uri().path() == keys::PATH {
        keys::publish(router.tokens())
    } else {
        page.answer(&request.into_parts().0).await
    }
}

/// No call reads a cookie, so an origin gains nothing but what its own token allows.
fn cors(origins: &[Origin]) -> CorsLayer {
    let listed = origins.iter().map(|origin| match origin {
        Origin::Only(origin) => Some(origin.clone()),
        Origin::Any => None,
    });
    CorsLayer::new()
        .allow_origin(listed.collect::<Option<Vec<_>>>().map_or_else(AllowOrigin::any, AllowOrigin::list))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(EXPOSED_HEADERS.map(HeaderName::from_static))
        .max_age(PREFLIGHT_MAX_AGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_read_as_a_browser_would_send_it() {
        let only = |origin| Ok(Origin::Only(HeaderValue::from_static(origin)));
        assert_eq!(" HTTPS://Play.Example.org:443/".parse(), only("https://play.example.org"));
        assert_eq!("http://localhost:5173".parse(), only("http://localhost:5173"));
        for text in ["play.example.org", "https://example.org/play", "https://*.example.org", ""] {
            assert!(text.parse::<Origin>().is_err(), "{text}");
        }
    }
}
