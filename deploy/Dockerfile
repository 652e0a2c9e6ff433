# scripts/package builds this. It first puts the binary, its C library, the certificate authorities
# and the licences in root/. There is no shell. SQLite, the time zones and the pages are in the binary.

FROM scratch
ARG VERSION
LABEL org.opencontainers.image.title=Vez \
      org.opencontainers.image.version=$VERSION \
      org.opencontainers.image.licenses="MIT OR Apache-2.0"
COPY root/ /
COPY --chown=65532:65532 empty/ /data/
COPY --chown=65532:65532 empty/ /tmp/
USER 65532:65532
# vez.yaml is looked for here, and a SQLite store is kept here: on SQLite, mount a volume.
WORKDIR /data
ENV PATH=/usr/local/bin VEZ_LISTEN=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/vez"]
CMD ["serve"]
