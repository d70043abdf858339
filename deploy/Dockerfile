# The dedicated server and the bundled game. From the top of the repository:
#
#   docker build -f deploy/Dockerfile -t bulkhead-server .
#   docker run --rm -p 27910:27910/udp -v bulkhead:/var/lib/bulkhead bulkhead-server
FROM debian:12-slim AS build
WORKDIR /source
COPY . .
# `run` installs the build's packages and builds the server. The .deb then knows which libraries it needs.
RUN ./run --version \
 && apt-get install -qy --no-install-recommends dpkg-dev file \
 && cpack --config build/CPackConfig.cmake -G DEB -D CPACK_COMPONENTS_ALL=server

FROM debian:12-slim
RUN --mount=from=build,source=/source/build/packages,target=/packages \
    apt-get update -q \
 && apt-get install -qy --no-install-recommends /packages/bulkhead-server_*.deb \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10000 --user-group --create-home --home-dir /var/lib/bulkhead bulkhead

# By number, so that Kubernetes can tell that it is not root.
USER 10000:10000
WORKDIR /var/lib/bulkhead
EXPOSE 27910/udp
# Arguments to `docker run` follow these. The server writes only to homedir.
ENTRYPOINT ["bulkhead-server", "+set", "homedir", "/var/lib/bulkhead"]
