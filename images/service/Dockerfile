# A worker, the server or Flower. `scripts/cluster` installs the Python packages on the host and copies them in, so that this build
# needs neither a package index nor the certificates of a site's proxy. LiteLLM is left out: no worker talks to a model.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3 ca-certificates tzdata \
 && apt-get clean && rm -rf /var/lib/apt/lists/*

COPY site /opt/site
RUN chmod -R a+rX /opt/site && python3 -m compileall -q -j0 /opt/site
ENV PYTHONPATH=/opt/site PYTHONUNBUFFERED=1
ENTRYPOINT ["python3", "-m", "orchestrator"]
