# A deployed Docket on one host. Put the secrets, and any other settings, in .env: see docs/deployment.md.

x-docket: &docket
  build: .
  env_file: .env
  environment:
    HOST: 0.0.0.0
    PORT: '4000'
    DATABASE_URL: postgres://docket:${POSTGRES_PASSWORD:?set it in .env}@postgres/docket
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
    AMQP_URL: amqp://docket:${RABBITMQ_PASSWORD:?set it in .env}@rabbitmq
    DOCKET_ADMIN_KEY: ${DOCKET_ADMIN_KEY:?set it in .env}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    rabbitmq: { condition: service_healthy }
  init: true
  restart: unless-stopped
  stop_grace_period: 40s

services:
  api:
    <<: *docket
    command: [start, --role, api]
    ports: ['127.0.0.1:4000:4000']

  worker:
    <<: *docket
    command: [start, --role, worker]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: docket
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    shm_size: 256mb
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers only on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=docket]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  # No volume: Postgres holds all work, and the schedules come back by themselves.
  redis:
    image: redis:7
    command:
      [redis-server, --save, '', --maxmemory-policy, noeviction, --requirepass, '${REDIS_PASSWORD:?set it in .env}']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
    restart: unless-stopped

  rabbitmq:
    image: rabbitmq:3.13
    # RabbitMQ files its data under the host name.
    hostname: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: docket
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?set it in .env}
    volumes: [rabbitmq:/var/lib/rabbitmq]
    ports: ['127.0.0.1:5672:5672']
    healthcheck:
      test: [CMD, bash, -c, ': </dev/tcp/127.0.0.1/5672']
      interval: 5s
      start_period: 60s
    restart: unless-stopped

volumes:
  postgres:
  rabbitmq:
