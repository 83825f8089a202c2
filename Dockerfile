# docs/install.md says how to run this image, and how these steps are tested.

FROM node:20-bookworm-slim AS node

FROM rust:1.95-slim-bookworm AS build
COPY --from=node /usr/local /usr/local
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ python3-pip
WORKDIR /src
COPY . .
RUN cargo xtask dist

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin entail \
    && install --directory --owner entail --group entail /data
COPY --from=build /src/target/dist/entail /usr/local
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV ENTAIL_LISTEN=0.0.0.0:8080 ENTAIL_DATA=/data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD curl --fail --silent --show-error http://127.0.0.1:8080/healthz
ENTRYPOINT ["entail"]
CMD ["serve"]
