# From the root of the checkout: docker build -f tools/docker/Dockerfile -t tickhold .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN make build && mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/bin/tickhold /tickhold
COPY --from=build --chown=nonroot:nonroot /data /data
ENV TICKHOLD_DATA=/data TICKHOLD_HTTP=:7700 TICKHOLD_UDP=:7701 TICKHOLD_QUIC=:7702
VOLUME /data
EXPOSE 7700/tcp 7701/udp 7702/udp
ENTRYPOINT ["/tickhold"]
CMD ["serve"]
