//! gRPC reflection, in both its versions. It is set up by its first call, since most gateways never get one.

use std::sync::LazyLock;

use qipan_wire::{ApiError, pb};
use tonic::codec::CompressionEncoding::Gzip;
use tonic::service::Routes;
use tonic_reflection::server::{Builder, Error};

static ROUTES: LazyLock<Result<Routes, Error>> = LazyLock::new(|| {
    let builder = || {
        Builder::configure()
            .register_encoded_file_descriptor_set(pb::COMMENTED_DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let routes = Routes::new(builder().build_v1()?.accept_compressed(Gzip));
    Ok(routes.add_service(builder().build_v1alpha()?.accept_compressed(Gzip)).prepare())
});

pub(crate) fn routes() -> Result<Routes, ApiError> {
    ROUTES.as_ref().cloned().map_err(ApiError::internal)
}
