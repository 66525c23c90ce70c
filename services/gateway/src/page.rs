//! Serves the web page's files.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::ErrorKind;
use std::path::PathBuf;

use bytes::Bytes;
use http::header::{self, HeaderName};
use http::request::Parts;
use http::{HeaderValue, Method, Response, StatusCode};
use http_body_util::Full;
use qipan_runtime::plain_response;
use tonic::body::Body;

const POLICY: &str = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    // Checked at each load, so that an upgrade never mixes old modules with new.
    (header::CACHE_CONTROL, "no-cache"),
];

pub struct Page(Source);

enum Source {
    Off,
    Embedded(HashMap<&'static str, File>),
    Folder(PathBuf),
}

#[derive(Clone)]
struct File {
    content: Bytes,
    tag: String,
}

impl File {
    fn new(content: Bytes) -> Self {
        let tag = format!("\"{:x}\"", BuildHasherDefault::<DefaultHasher>::default().hash_one(&content));
        Self { content, tag }
    }
}

impl Page {
    pub fn off() -> Self {
        Self(Source::Off)
    }

    /// Each file's path below the root, and its content.
    pub fn embedded(files: &[(&'static str, &'static [u8])]) -> Self {
        Self(Source::Embedded(files.iter().map(|&(name, content)| (name, File::new(content.into()))).collect()))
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
        let Some(File { content, tag }) = file else {
            let hint = "Nothing is here. This is Qipan's API: try `grpcurl -plaintext HOST:PORT list`.\n";
            return plain_response(StatusCode::NOT_FOUND, hint.to_owned());
        };
        let held = request.headers.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).unwrap_or_default();
        let (status, content) =
            if held.contains(&tag) { (StatusCode::NOT_MODIFIED, Bytes::new()) } else { (StatusCode::OK, content) };
        let mut response = Response::new(Body::new(Full::new(content)));
        *response.status_mut() = status;
        let headers = response.headers_mut();
        headers.extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type(name)));
        headers.extend(HeaderValue::try_from(tag).map(|tag| (header::ETAG, tag)));
        response
    }

    async fn find(&self, name: &str) -> Option<File> {
        match &self.0 {
            Source::Off => None,
            Source::Embedded(files) => files.get(name).cloned(),
            Source::Folder(_) if !name.split('/').all(is_plain_name) => None,
            Source::Folder(folder) => match tokio::fs::read(folder.join(name)).await {
                Ok(content) => Some(File::new(content.into())),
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
