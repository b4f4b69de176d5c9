# Self-hosted Langfuse for Dossier. `dossier langfuse up` generates the secrets and starts it.
name: dossier-langfuse

x-service: &service
  restart: unless-stopped

x-often: &often
  interval: 5s
  timeout: 5s
  retries: 20

x-stores-ready: &stores-ready
  postgres: { condition: service_healthy }
  clickhouse: { condition: service_healthy }
  redis: { condition: service_healthy }
  minio: { condition: service_healthy }

x-settings: &settings # Docker sets this to the container's name, and the servers would then not listen on its loopback.
  HOSTNAME: 0.0.0.0
  TELEMETRY_ENABLED: "false"
  NEXTAUTH_URL: http://localhost:3000
  SALT: ${DOSSIER_LANGFUSE_SALT:?run dossier langfuse up}
  ENCRYPTION_KEY: ${DOSSIER_LANGFUSE_ENCRYPTION_KEY:?run dossier langfuse up}
  DATABASE_URL: postgresql://langfuse:${DOSSIER_LANGFUSE_POSTGRES_PASSWORD:?}@postgres:5432/langfuse
  CLICKHOUSE_URL: http://clickhouse:8123
  CLICKHOUSE_MIGRATION_URL: clickhouse://clickhouse:9000
  CLICKHOUSE_USER: langfuse
  CLICKHOUSE_PASSWORD: ${DOSSIER_LANGFUSE_CLICKHOUSE_PASSWORD:?}
  CLICKHOUSE_CLUSTER_ENABLED: "false"
  REDIS_HOST: redis
  REDIS_PORT: "6379"
  REDIS_AUTH: ${DOSSIER_LANGFUSE_REDIS_PASSWORD:?}
  LANGFUSE_S3_EVENT_UPLOAD_BUCKET: langfuse
  LANGFUSE_S3_EVENT_UPLOAD_PREFIX: events/
  LANGFUSE_S3_EVENT_UPLOAD_REGION: auto
  LANGFUSE_S3_EVENT_UPLOAD_ENDPOINT: http://minio:9000
  LANGFUSE_S3_EVENT_UPLOAD_FORCE_PATH_STYLE: "true"
  LANGFUSE_S3_EVENT_UPLOAD_ACCESS_KEY_ID: langfuse
  LANGFUSE_S3_EVENT_UPLOAD_SECRET_ACCESS_KEY: ${DOSSIER_LANGFUSE_MINIO_PASSWORD:?}

services:
  web:
    <<: *service
    image: docker.langfuse.com/langfuse/langfuse:4
    depends_on: *stores-ready
    ports: ["127.0.0.1:3000:3000"]
    environment:
      <<: *settings
      NEXTAUTH_SECRET: ${DOSSIER_LANGFUSE_NEXTAUTH_SECRET:?}
      LANGFUSE_INIT_ORG_ID: dossier
      LANGFUSE_INIT_ORG_NAME: Dossier
      LANGFUSE_INIT_PROJECT_ID: dossier
      LANGFUSE_INIT_PROJECT_NAME: Dossier
      LANGFUSE_INIT_PROJECT_PUBLIC_KEY: ${LANGFUSE_PUBLIC_KEY:?}
      LANGFUSE_INIT_PROJECT_SECRET_KEY: ${LANGFUSE_SECRET_KEY:?}
      LANGFUSE_INIT_USER_EMAIL: dossier@example.com
      LANGFUSE_INIT_USER_NAME: Dossier
      LANGFUSE_INIT_USER_PASSWORD: ${DOSSIER_LANGFUSE_USER_PASSWORD:?}
    healthcheck:
      <<: *often
      start_period: 5m
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/public/health').then((r) => process.exit(r.ok ? 0 : 1))"]

  worker:
    <<: *service
    image: docker.langfuse.com/langfuse/langfuse-worker:4
    depends_on:
      <<: *stores-ready
      web: { condition: service_healthy }
    environment: *settings
    healthcheck:
      <<: *often
      start_period: 2m
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3030/api/health').then((r) => process.exit(r.ok ? 0 : 1))"]

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: langfuse
      POSTGRES_DB: langfuse
      POSTGRES_PASSWORD: ${DOSSIER_LANGFUSE_POSTGRES_PASSWORD:?}
      TZ: UTC
      PGTZ: UTC
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *often
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, langfuse]

  clickhouse:
    <<: *service
    image: clickhouse/clickhouse-server:25.12
    user: "101:101"
    environment:
      CLICKHOUSE_USER: langfuse
      CLICKHOUSE_PASSWORD: ${DOSSIER_LANGFUSE_CLICKHOUSE_PASSWORD:?}
    volumes: ["clickhouse:/var/lib/clickhouse", "clickhouse-logs:/var/log/clickhouse-server"]
    healthcheck:
      <<: *often
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8123/ping"]

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --maxmemory-policy, noeviction, --requirepass, "${DOSSIER_LANGFUSE_REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${DOSSIER_LANGFUSE_REDIS_PASSWORD:?}
    volumes: ["redis:/data"]
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, ping]

  minio:
    <<: *service
    image: cgr.dev/chainguard/minio
    # A folder under /data is a bucket, and Langfuse needs its bucket to exist.
    entrypoint: [sh, -c, "mkdir -p /data/langfuse && exec minio server /data"]
    environment:
      MINIO_ROOT_USER: langfuse
      MINIO_ROOT_PASSWORD: ${DOSSIER_LANGFUSE_MINIO_PASSWORD:?}
      MINIO_UPDATE: "off"
    volumes: ["minio:/data"]
    healthcheck:
      <<: *often
      test: [CMD, mc, ready, local]

volumes:
  postgres:
  clickhouse:
  clickhouse-logs:
  redis:
  minio:
