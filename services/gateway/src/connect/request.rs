//! How a request says that it is encoded, and where in it the message is.

use std::borrow::Cow;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use bytes::Bytes;
use http::header::{ACCEPT, AsHeaderName, CONTENT_TYPE};
use http::request::Parts;
use http::{Method, StatusCode};
use prost_reflect::MethodDescriptor;
use prost_reflect::prost_types::method_options::IdempotencyLevel;
use tonic::Status;

use super::codec::Codec;
use super::error::malformed;
use crate::frames::{COMPRESSED, only_message};
use crate::gzip;

const LINES: &str = "application/x-ndjson";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Framing {
    Unary,
    Envelopes,
    /// Not part of Connect: a plain request, answered by a line of JSON for each message, for `curl` and its like.
    Lines,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub(super) codec: Codec,
    pub(super) framing: Framing,
}

impl Format {
    pub(super) fn of(head: &Parts, method: &MethodDescriptor) -> Result<Self, (StatusCode, &'static str)> {
        let media_type = match head.method {
            Method::POST => text(head, CONTENT_TYPE).split(';').next().unwrap_or_default().trim().to_ascii_lowercase(),
            Method::GET if is_safe(method) => {
                format!("application/{}", parameter(head, "encoding").unwrap_or("json".into()))
            }
            _ => return Err((StatusCode::METHOD_NOT_ALLOWED, "send this call by POST")),
        };
        let (codec, framing) = match (media_type.as_str(), method.is_server_streaming()) {
            ("application/json", false) => (Codec::Json, Framing::Unary),
            ("application/proto", false) => (Codec::Proto, Framing::Unary),
            ("application/connect+json", true) => (Codec::Json, Framing::Envelopes),
            ("application/connect+proto", true) => (Codec::Proto, Framing::Envelopes),
            ("application/json", true) if text(head, ACCEPT).contains(LINES) => (Codec::Json, Framing::Lines),
            (_, false) => return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, "send `content-type: application/json`")),
            (_, true) => {
                let advice = "this call streams: send `content-type: application/connect+json`, \
                    or `content-type: application/json` with `accept: application/x-ndjson`";
                return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, advice));
            }
        };
        Ok(Self { codec, framing })
    }

    pub(super) fn media_type(self) -> &'static str {
        match (self.framing, self.codec) {
            (Framing::Unary, Codec::Json) => "application/json",
            (Framing::Unary, Codec::Proto) => "application/proto",
            (Framing::Envelopes, Codec::Json) => "application/connect+json",
            (Framing::Envelopes, Codec::Proto) => "application/connect+proto",
            (Framing::Lines, _) => LINES,
        }
    }

    /// The header that names a request's compression, and the one that lists those that a response may have.
    pub(super) fn encoding_headers(self) -> (&'static str, &'static str) {
        match self.framing {
            Framing::Envelopes => ("connect-content-encoding", "connect-accept-encoding"),
            Framing::Unary | Framing::Lines => ("content-encoding", "accept-encoding"),
        }
    }

    /// The message, and whether it is gzip.
    pub(super) fn message(self, head: &Parts, body: Bytes) -> Result<(Bytes, bool), Status> {
        if head.method == Method::GET {
            let message = parameter(head, "message").unwrap_or_default();
            let message = match parameter(head, "base64").as_deref() {
                Some("1") => URL_SAFE_NO_PAD
                    .decode(message.trim_end_matches('='))
                    .map_err(|_| malformed("is not base64"))?
                    .into(),
                _ => message.into_owned().into(),
            };
            return Ok((message, gzip::is_named(&parameter(head, "compression").unwrap_or_default())?));
        }
        let is_gzip = gzip::is_named(text(head, self.encoding_headers().0))?;
        match (self.framing, only_message(&body)) {
            (Framing::Unary | Framing::Lines, _) => Ok((body, is_gzip)),
            (_, Some((0, message))) => Ok((message, false)),
            (_, Some((COMPRESSED, message))) if is_gzip => Ok((message, true)),
            (_, Some((COMPRESSED, _))) => Err(malformed("is compressed, but has no `connect-content-encoding: gzip`")),
            _ => {
                Err(malformed("must be one envelope: a zero byte, the message's length in four bytes, and the message"))
            }
        }
    }
}

/// How long the caller will wait for the answer to begin.
pub(super) fn time_limit(head: &Parts) -> Result<Option<Duration>, Status> {
    match text(head, "connect-timeout-ms") {
        "" => Ok(None),
        limit => match limit.parse() {
            Ok(millis) if limit.len() <= 10 => Ok(Some(Duration::from_millis(millis))),
            _ => Err(malformed("has a connect-timeout-ms that is not a number of at most ten digits")),
        },
    }
}

fn is_safe(method: &MethodDescriptor) -> bool {
    let options = method.method_descriptor_proto().options.as_ref();
    !method.is_server_streaming()
        && options.is_some_and(|options| options.idempotency_level() == IdempotencyLevel::NoSideEffects)
}

fn text(head: &Parts, header: impl AsHeaderName) -> &str {
    head.headers.get(header).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn parameter<'a>(head: &'a Parts, name: &str) -> Option<Cow<'a, str>> {
    form_urlencoded::parse(head.uri.query()?.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value)
}
