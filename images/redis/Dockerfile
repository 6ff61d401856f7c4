# The broker: Debian's Redis, on the same base as the sandbox, so that a site with no registry can build it too.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends redis-server \
 && apt-get clean && rm -rf /var/lib/apt/lists/* \
 && install -d -o redis -g redis /data

COPY start.sh /start.sh
WORKDIR /data
EXPOSE 6379
CMD ["sh", "/start.sh"]
