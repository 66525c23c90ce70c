//! Messages as gRPC, gRPC-Web and Connect's streams frame them: a byte of flags, four of length, and the message.

use bytes::Bytes;

pub(crate) const FRAME_HEADER: usize = 5;
pub(crate) const COMPRESSED: u8 = 1;

pub(crate) fn frame(flags: u8, message: &[u8]) -> Bytes {
    let mut bytes = Vec::new();
    push_frame(flags, message, &mut bytes);
    bytes.into()
}

pub(crate) fn push_frame(flags: u8, message: &[u8], bytes: &mut Vec<u8>) {
    bytes.reserve(FRAME_HEADER + message.len());
    bytes.push(flags);
    bytes.extend((message.len() as u32).to_be_bytes());
    bytes.extend_from_slice(message);
}

/// What the frame at the start of `bytes` says that it holds.
pub(crate) fn message_length(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_be_bytes(bytes.get(1..FRAME_HEADER)?.try_into().ok()?) as usize)
}

/// The flags and the message, if `bytes` is exactly one frame.
pub(crate) fn only_message(bytes: &Bytes) -> Option<(u8, Bytes)> {
    (message_length(bytes)? == bytes.len() - FRAME_HEADER).then(|| (bytes[0], bytes.slice(FRAME_HEADER..)))
}
