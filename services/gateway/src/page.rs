//! Serves the web page's files.
//!
//! tower-http's `ServeDir` makes ETags from file times, which embedded files lack, and serves hidden files.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::ErrorKind;
use std::path::PathBuf;

use bytes::Bytes;
use http::header::{self, HeaderName};
use http::request::Parts;
use http::{HeaderValue, Method, Response, StatusCode};
use http_body_util::Full;
use include_dir::Dir;
use qipan_server::plain_response;
use tonic::body::Body;

const POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    // Revalidated at each load, so that an upgrade never mixes old modules with new.
    (header::CACHE_CONTROL, "no-cache"),
];

pub struct Page(Source);

enum Source {
    Off,
    Embedded(&'static Dir<'static>),
    Folder(PathBuf),
}

impl Page {
    pub fn off() -> Self {
        Self(Source::Off)
    }

    pub fn embedded(files: &'static Dir<'static>) -> Self {
        Self(Source::Embedded(files))
    }

    /// Read at each request, so that an edit shows at once.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self(Source::Folder(folder))
    }

    pub(crate) async fn answer(&self, request: &Parts) -> Response<Body> {
        let name = match request.uri.path().trim_start_matches('/') {
            "" => "index.html",
            name => name,
        };
        let file = if [Method::GET, Method::HEAD].contains(&request.method) { self.find(name).await } else { None };
        let Some(content) = file else {
            let hint = "Nothing is here. This is Qipan's API: try `grpcurl -plaintext HOST:PORT list`.\n";
            return plain_response(StatusCode::NOT_FOUND, hint.to_owned());
        };
        let tag = format!("\"{:x}\"", BuildHasherDefault::<DefaultHasher>::default().hash_one(&content));
        let cached = request.headers.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).unwrap_or_default();
        let (status, content) =
            if cached.contains(&tag) { (StatusCode::NOT_MODIFIED, Bytes::new()) } else { (StatusCode::OK, content) };
        let mut response = Response::new(Body::new(Full::new(content)));
        *response.status_mut() = status;
        let headers = response.headers_mut();
        headers.extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type(name)));
        headers.extend(HeaderValue::try_from(tag).map(|tag| (header::ETAG, tag)));
        response
    }

    async fn find(&self, name: &str) -> Option<Bytes> {
        match &self.0 {
            Source::Off => None,
            _ if !name.split('/').all(is_plain_name) => None,
            Source::Embedded(files) => files.get_file(name).map(|file| file.contents().into()),
            Source::Folder(folder) => match tokio::fs::read(folder.join(name)).await {
                Ok(content) => Some(content.into()),
                Err(error) => {
                    if error.kind() == ErrorKind::PermissionDenied {
                        tracing::warn!(%error, name, "a file of the page cannot be read");
                    }
                    None
                }
            },
        }
    }
}

/// Neither hidden nor a way out of the folder.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('.')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte))
}

/// `mime_guess` would add a table of every known type to the build, and gives no charset.
fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "webmanifest" => "application/manifest+json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "webp" => "image/webp",
        "ico" => "image/x-icon",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}
