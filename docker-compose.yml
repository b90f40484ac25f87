# `docker compose up`, then `docker compose logs web` for the first key and login.
# Other settings go in a .env file beside this one: see docs/configuration.md.

x-agl: &agl
  build: .
  init: true
  env_file:
    - path: .env
      required: false
  environment: # these win over .env
    AGL_DATA_DIR: /data
    DATABASE_URL: postgres://agl@postgres:5432/agl
    AGL_DATABASE_PASSWORD_FILE: /run/agl/postgres-password
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data # the generated secret key, which all three must share
    - password:/run/agl:ro
  networks: [default, storage]

x-after-migration: &after-migration
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-often: &often
  interval: 10s
  timeout: 5s
  retries: 5
  start_period: 20s

services:
  migrate:
    <<: *agl
    command: [agl, migrate]
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: [*agl, *after-migration]
    command: [agl, serve, --host, 0.0.0.0, --workers, "2"]
    ports:
      - ${AGL_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *often
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/health/ready")

  worker:
    <<: [*agl, *after-migration]
    command: [agl, worker, --heartbeat-file, /tmp/agl-worker]
    healthcheck:
      <<: *often
      test: [CMD-SHELL, "find /tmp/agl-worker -mmin -1 | grep -q ."]

  postgres:
    image: postgres:15
    restart: unless-stopped
    entrypoint: [bash, /start-postgres.sh] # generates the password
    environment:
      POSTGRES_USER: agl
      POSTGRES_PASSWORD_FILE: /run/agl/postgres-password
    volumes:
      - postgres:/var/lib/postgresql/data
      - password:/run/agl
      - ./docker/start-postgres.sh:/start-postgres.sh:ro
    networks: [storage]
    healthcheck:
      <<: *often
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, agl]

  redis:
    image: redis:7
    restart: unless-stopped
    volumes:
      - redis:/data
    networks: [storage]
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, ping]

networks:
  storage:
    internal: true

volumes:
  data:
  password:
  postgres:
  redis:
