# From the repository's root:
#   docker build -f docs/deploy/Dockerfile -t afterblow-demo .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath -o /demo ./cmd/demo

FROM scratch
COPY --from=build /demo /demo
# A number, so that Kubernetes can check runAsNonRoot.
USER 65532:65532
ENV AFTERBLOW_LISTEN=:7777 AFTERBLOW_LOG_FORMAT=json
EXPOSE 7777/udp 7778/tcp
ENTRYPOINT ["/demo"]
CMD ["serve"]
