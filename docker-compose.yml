# `scripts/cluster up` writes the secrets to .env, builds the two images and starts all this. See docs/cluster.md.
services:
  redis:
    image: fortran-gauntlet-redis
    pull_policy: never
    restart: unless-stopped
    environment:
      REDIS_PASSWORD: ${REDIS_PASSWORD:?run scripts/cluster up}
    ports:
      - ${REDIS_BIND:-127.0.0.1}:${REDIS_PORT:-6379}:6379
      - ${REDIS_TLS_BIND:-127.0.0.1}:${REDIS_TLS_PORT:-6380}:6380
    volumes:
      - redis-data:/data
      - ${TLS_FOLDER:-./.tools/tls}:/tls:ro
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$REDIS_PASSWORD" redis-cli ping | grep -q PONG']
      interval: 5s
      retries: 6

  worker:
    image: fortran-gauntlet-service
    pull_policy: never
    restart: unless-stopped
    command: worker --sandbox docker ${WORKER_OPTIONS:-}
    userns_mode: host  # under userns-remap, the engine's socket is closed to a remapped root
    stop_grace_period: 5m  # SIGTERM lets the jobs in hand finish
    environment:
      ORCHESTRATOR_BROKER: ${WORKER_BROKER:?run scripts/cluster up}
      ORCHESTRATOR_HEARTBEAT_FILE: /tmp/heartbeat
    volumes:
      # Sandboxes are this container's siblings. Whoever controls a worker is root on its host.
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
      # Lets a race keep every other job of ours off the host.
      - /tmp/fortran-gauntlet-locks:/tmp/fortran-gauntlet-locks
      - ${TLS_FOLDER:-./.tools/tls}:/tls:ro
    depends_on:
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD-SHELL, 'find /tmp/heartbeat -newermt "-20 seconds" | grep -q .']
      interval: 5s
      retries: 6
      start_period: 10m  # a first start builds the sandbox image

  # It only passes jobs to the workers, so it has no Docker socket.
  serve:
    image: fortran-gauntlet-service
    pull_policy: never
    restart: unless-stopped
    command: serve --address 0.0.0.0 --port 8731 ${SERVE_OPTIONS:---suite fortran-native --suite fortran-library}
    user: "65534"
    stop_grace_period: 5m  # SIGTERM lets the requests in hand finish
    environment:
      ORCHESTRATOR_BROKER: ${WORKER_BROKER:?run scripts/cluster up}
      # Not required here, so that `down` still works with an older .env. The server does not start without it.
      ORCHESTRATOR_TOKEN: ${ORCHESTRATOR_TOKEN:-}
      ORCHESTRATOR_HOME: /tmp/home
    ports:
      - ${SERVE_BIND:-127.0.0.1}:${SERVE_PORT:-8731}:8731
    volumes:
      - ${SUITES_FOLDER:-./benchmarks/suites}:/suites:ro
      - ${TLS_FOLDER:-./.tools/tls}:/tls:ro
    depends_on:
      redis: {condition: service_healthy}
      worker: {condition: service_started}  # so that it drains before they stop
    healthcheck:
      test: [CMD, bash, -c, 'exec 3<>/dev/tcp/127.0.0.1/8731; printf "GET /health HTTP/1.0\r\n\r\n" >&3; grep -q "200 OK" <&3']
      interval: 5s
      retries: 6
      start_period: 10m

  flower:
    image: fortran-gauntlet-service
    pull_policy: never
    restart: unless-stopped
    command: flower --address 0.0.0.0
    user: "65534"
    environment:
      ORCHESTRATOR_BROKER: ${WORKER_BROKER:?run scripts/cluster up}
      FLOWER_BASIC_AUTH: ${FLOWER_LOGIN:?run scripts/cluster up}
    ports:
      - ${FLOWER_BIND:-127.0.0.1}:${FLOWER_PORT:-5555}:5555
    depends_on:
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, bash, -c, 'exec 3<>/dev/tcp/127.0.0.1/5555; printf "GET /healthcheck HTTP/1.0\r\n\r\n" >&3; grep -q "200 OK" <&3']
      interval: 5s
      retries: 6
      start_period: 1m

volumes:
  redis-data:
