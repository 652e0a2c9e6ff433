# From the repository's root: docker build --file deploy/Dockerfile --tag vez .

FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/src/target,sharing=locked \
    cargo build --profile dist --all-features --locked --package vez \
    && install --strip target/dist/vez /vez \
    && mkdir /data

# Vez needs glibc, libgcc and, to make TLS connections, the system's CA certificates. This image has
# those and no shell. SQLite, the time zones and the pages are in the binary.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /vez /usr/local/bin/vez
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/vez/
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
# vez.yaml is looked for here, and a SQLite store is kept here: on SQLite, mount a volume.
WORKDIR /data
ENV VEZ_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/vez"]
CMD ["serve"]
