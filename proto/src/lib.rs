//! The code generated from Qipan's protos.
#![allow(clippy::large_enum_variant)]

mod codec;

/// The public API.
pub mod v1 {
    tonic::include_proto!("qipan.v1");

    /// The encoded `FileDescriptorSet` of this package.
    pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/public.binpb"));
    /// The same with its comments, which take several times as long to decode.
    pub const COMMENTED_DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/commented.binpb"));
}

/// What the services say to each other.
pub mod internal {
    pub mod v1 {
        tonic::include_proto!("qipan.internal.v1");
    }
}
