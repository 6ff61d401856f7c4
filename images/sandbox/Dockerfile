# The sandbox: gfortran, BLAS, LAPACK, Python and the supervisor.
# BASE picks the compiler; any Debian or Ubuntu image will do.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

# A base that brings its own gfortran (gcc:15) keeps it. Newer Debians package the gold linker apart.
RUN export DEBIAN_FRONTEND=noninteractive \
 && apt-get update \
 && apt-get install -y --no-install-recommends python3 libc6-dev libblas-dev liblapack-dev \
    $(command -v gfortran >/dev/null || echo gfortran) \
 && (command -v ld.gold || apt-get install -y --no-install-recommends binutils-gold || true) \
 && apt-get clean && rm -rf /var/lib/apt/lists/*

# The image for projects and for MPI has one more layer. A base that brings its own MPI keeps it.
ARG PROJECTS=no
RUN [ "$PROJECTS" = no ] || { export DEBIAN_FRONTEND=noninteractive \
 && apt-get update \
 && apt-get install -y --no-install-recommends make cmake meson ninja-build fypp pkg-config git m4 patch xutils-dev \
    libnetcdff-dev netcdf-bin libhdf5-dev libfftw3-dev \
    $(command -v g++ >/dev/null || echo g++) \
    $(command -v mpif90 >/dev/null || echo mpich libmpich-dev libcoarrays-mpich-dev) \
 && apt-get clean && rm -rf /var/lib/apt/lists/*; }

# flang's image is gfortran's and one more layer, with the newest flang that the base offers, unless it brings its own.
ARG COMPILER=gfortran
RUN [ "$COMPILER" != flang ] || command -v flang || { export DEBIAN_FRONTEND=noninteractive \
 && apt-get update \
 && version=$(apt-cache pkgnames flang- | sed -n 's/^flang-\([0-9]*\)$/\1/p' | sort -n | tail -n 1) \
 && { [ "${version:-0}" -ge 19 ] || { echo "This base offers no flang 19 or later." && false; }; } \
 && apt-get install -y --no-install-recommends "flang-$version" "libomp-$version-dev" \
 && ln -s "$(ls "/usr/lib/llvm-$version/bin/flang" "/usr/lib/llvm-$version/bin/flang-new" 2>/dev/null | head -n 1)" \
    /usr/local/bin/flang \
 && apt-get clean && rm -rf /var/lib/apt/lists/*; }

# fpm, as its Python package holds it. There is none for Arm, where the base may bring its own.
COPY tools /sandbox/tools

# The tmpfs that is mounted on the scratch folder takes its mode from it.
COPY *.py /sandbox/
RUN chmod 644 /sandbox/*.py && chmod -R a+rX /sandbox/tools && /usr/bin/python3 -m compileall -q /sandbox \
 && mkdir -m 1777 /sandbox/scratch && rm -rf /tmp && ln -s sandbox/scratch /tmp

ENTRYPOINT ["/usr/bin/python3", "-ESsB", "/sandbox/supervisor.py"]
CMD []
