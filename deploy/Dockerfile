# The one image: a static qipan, the public CAs' certificates, and nothing else. From the project's root:
#   docker build -f deploy/Dockerfile -t qipan:0.1.0 .
# scripts/build-image makes the same image with no base image, from a binary built outside.
ARG FILES=compiled

FROM docker.io/library/rust:1.95-bookworm AS compiled
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/src/target \
    scripts/build-image --files-only /files

FROM scratch AS prebuilt
COPY files /files

FROM ${FILES} AS chosen

FROM scratch
LABEL org.opencontainers.image.title="qipan" org.opencontainers.image.licenses="MIT OR Apache-2.0"
COPY --from=chosen /files/root /
COPY --from=chosen --chown=65532:65532 /files/writable /
USER 65532:65532
ENV PATH=/usr/local/bin QIPAN_LISTEN=0.0.0.0:7700 QIPAN_DATA=/data/qipan
EXPOSE 7700
ENTRYPOINT ["/usr/local/bin/qipan"]
CMD ["serve"]
