name: fortran-agent
description: Tasks of the kinds speed, modernise, bug in estuary, judged by its runs
threads: 2
limits:
  memory: 2048
  test_timeout: 50.0
project:
  folder: project
  build: make
  hidden:
  - cases/freshet.nml
  - cases/storm.nml
  generated:
  - "/build/"
  runs:
  - command: "./estuary cases/small.nml"
    expected_file: runs/1.json
  - command: "./estuary cases/storm.nml"
    expected_file: runs/2.json
  - command: "./estuary cases/freshet.nml"
    expected_file: runs/3.json
tasks:
- id: speed
  tags:
  - speed
  speed: true
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Make this project faster, with the same results.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.5%  network        src/quality.f90
     12.0%  advance_swarm  src/particles.f90
     10.7%  spadd          src/sparse.f
      7.9%  sight          src/waves.f
      7.4%  kriged         src/weather.f90
      5.9%  disper         src/waves.f
      4.6%  correlation    src/weather.f90
      4.1%  edge_triple    src/flow.f90
      3.3%  tendency       src/flow.f90
      2.5%  host_cell      src/particles.f90
      2.3%  cell_triple    src/flow.f90
      2.3%  air_at         src/weather.f90
      2.3%  substituted    src/weather.f90
      2.0%  spsolv         src/sparse.f
      1.8%  velocity_at    src/fields.f90
      1.5%  riemann_flux   src/flow.f90
      1.5%  spectr         src/waves.f
      1.3%  factor         src/dense.f
      1.0%  fetch          src/waves.f
      0.8%  face_flux      src/flow.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: speed-waves
  tags:
  - speed
  - src/waves.f
  editable:
  - "/src/waves.f"
  speed: true
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Make `src/waves.f` faster, with the same results. It takes 17% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.5%  network        src/quality.f90
     12.0%  advance_swarm  src/particles.f90
     10.7%  spadd          src/sparse.f
      7.9%  sight          src/waves.f
      7.4%  kriged         src/weather.f90
      5.9%  disper         src/waves.f
      4.6%  correlation    src/weather.f90
      4.1%  edge_triple    src/flow.f90
      3.3%  tendency       src/flow.f90
      2.5%  host_cell      src/particles.f90
      2.3%  cell_triple    src/flow.f90
      2.3%  air_at         src/weather.f90
      2.3%  substituted    src/weather.f90
      2.0%  spsolv         src/sparse.f
      1.8%  velocity_at    src/fields.f90
      1.5%  riemann_flux   src/flow.f90
      1.5%  spectr         src/waves.f
      1.3%  factor         src/dense.f
      1.0%  fetch          src/waves.f
      0.8%  face_flux      src/flow.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/waves.f`.
- id: speed-weather
  tags:
  - speed
  - src/weather.f90
  editable:
  - "/src/weather.f90"
  speed: true
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Make `src/weather.f90` faster, with the same results. It takes 17% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.5%  network        src/quality.f90
     12.0%  advance_swarm  src/particles.f90
     10.7%  spadd          src/sparse.f
      7.9%  sight          src/waves.f
      7.4%  kriged         src/weather.f90
      5.9%  disper         src/waves.f
      4.6%  correlation    src/weather.f90
      4.1%  edge_triple    src/flow.f90
      3.3%  tendency       src/flow.f90
      2.5%  host_cell      src/particles.f90
      2.3%  cell_triple    src/flow.f90
      2.3%  air_at         src/weather.f90
      2.3%  substituted    src/weather.f90
      2.0%  spsolv         src/sparse.f
      1.8%  velocity_at    src/fields.f90
      1.5%  riemann_flux   src/flow.f90
      1.5%  spectr         src/waves.f
      1.3%  factor         src/dense.f
      1.0%  fetch          src/waves.f
      0.8%  face_flux      src/flow.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/weather.f90`.
- id: speed-particles
  tags:
  - speed
  - src/particles.f90
  editable:
  - "/src/particles.f90"
  speed: true
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Make `src/particles.f90` faster, with the same results. It takes 16% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.5%  network        src/quality.f90
     12.0%  advance_swarm  src/particles.f90
     10.7%  spadd          src/sparse.f
      7.9%  sight          src/waves.f
      7.4%  kriged         src/weather.f90
      5.9%  disper         src/waves.f
      4.6%  correlation    src/weather.f90
      4.1%  edge_triple    src/flow.f90
      3.3%  tendency       src/flow.f90
      2.5%  host_cell      src/particles.f90
      2.3%  cell_triple    src/flow.f90
      2.3%  air_at         src/weather.f90
      2.3%  substituted    src/weather.f90
      2.0%  spsolv         src/sparse.f
      1.8%  velocity_at    src/fields.f90
      1.5%  riemann_flux   src/flow.f90
      1.5%  spectr         src/waves.f
      1.3%  factor         src/dense.f
      1.0%  fetch          src/waves.f
      0.8%  face_flux      src/flow.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/particles.f90`.
- id: speed-sparse
  tags:
  - speed
  - src/sparse.f
  editable:
  - "/src/sparse.f"
  speed: true
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Make `src/sparse.f` faster, with the same results. It takes 14% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.5%  network        src/quality.f90
     12.0%  advance_swarm  src/particles.f90
     10.7%  spadd          src/sparse.f
      7.9%  sight          src/waves.f
      7.4%  kriged         src/weather.f90
      5.9%  disper         src/waves.f
      4.6%  correlation    src/weather.f90
      4.1%  edge_triple    src/flow.f90
      3.3%  tendency       src/flow.f90
      2.5%  host_cell      src/particles.f90
      2.3%  cell_triple    src/flow.f90
      2.3%  air_at         src/weather.f90
      2.3%  substituted    src/weather.f90
      2.0%  spsolv         src/sparse.f
      1.8%  velocity_at    src/fields.f90
      1.5%  riemann_flux   src/flow.f90
      1.5%  spectr         src/waves.f
      1.3%  factor         src/dense.f
      1.0%  fetch          src/waves.f
      0.8%  face_flux      src/flow.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/sparse.f`.
- id: speed-flow
  tags:
  - speed
  - src/flow.f90
  editable:
  - "/src/flow.f90"
  speed: true
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Make `src/flow.f90` faster, with the same results. It takes 13% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.5%  network        src/quality.f90
     12.0%  advance_swarm  src/particles.f90
     10.7%  spadd          src/sparse.f
      7.9%  sight          src/waves.f
      7.4%  kriged         src/weather.f90
      5.9%  disper         src/waves.f
      4.6%  correlation    src/weather.f90
      4.1%  edge_triple    src/flow.f90
      3.3%  tendency       src/flow.f90
      2.5%  host_cell      src/particles.f90
      2.3%  cell_triple    src/flow.f90
      2.3%  air_at         src/weather.f90
      2.3%  substituted    src/weather.f90
      2.0%  spsolv         src/sparse.f
      1.8%  velocity_at    src/fields.f90
      1.5%  riemann_flux   src/flow.f90
      1.5%  spectr         src/waves.f
      1.3%  factor         src/dense.f
      1.0%  fetch          src/waves.f
      0.8%  face_flux      src/flow.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/flow.f90`.
- id: speed-quality
  tags:
  - speed
  - src/quality.f90
  editable:
  - "/src/quality.f90"
  speed: true
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Make `src/quality.f90` faster, with the same results. It takes 12% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.5%  network        src/quality.f90
     12.0%  advance_swarm  src/particles.f90
     10.7%  spadd          src/sparse.f
      7.9%  sight          src/waves.f
      7.4%  kriged         src/weather.f90
      5.9%  disper         src/waves.f
      4.6%  correlation    src/weather.f90
      4.1%  edge_triple    src/flow.f90
      3.3%  tendency       src/flow.f90
      2.5%  host_cell      src/particles.f90
      2.3%  cell_triple    src/flow.f90
      2.3%  air_at         src/weather.f90
      2.3%  substituted    src/weather.f90
      2.0%  spsolv         src/sparse.f
      1.8%  velocity_at    src/fields.f90
      1.5%  riemann_flux   src/flow.f90
      1.5%  spectr         src/waves.f
      1.3%  factor         src/dense.f
      1.0%  fetch          src/waves.f
      0.8%  face_flux      src/flow.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/quality.f90`.
- id: modernise-airsea
  tags:
  - modernise
  - src/airsea.f
  modernise:
    files:
    - src/airsea.f
    keep_common: true
  shown:
  - Makefile
  - src/airsea.f
  - src/physic.inc
  task: |-
    Rewrite `src/airsea.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` and `block data` may stay. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-carbon
  tags:
  - modernise
  - src/carbon.f
  modernise:
    files:
    - src/carbon.f
    keep_common: true
  shown:
  - Makefile
  - src/carbon.f
  - src/physic.inc
  task: |-
    Rewrite `src/carbon.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` and `block data` may stay. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-dense
  tags:
  - modernise
  - src/dense.f
  modernise:
    files:
    - src/dense.f
    keep_common: true
  shown:
  - Makefile
  - src/dense.f
  task: |-
    Rewrite `src/dense.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-seawat
  tags:
  - modernise
  - src/seawat.f
  modernise:
    files:
    - src/seawat.f
    keep_common: true
  shown:
  - Makefile
  - src/physic.inc
  - src/seawat.f
  task: |-
    Rewrite `src/seawat.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` and `block data` may stay. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-series
  tags:
  - modernise
  - src/series.f
  modernise:
    files:
    - src/series.f
    keep_common: true
  shown:
  - Makefile
  - src/physic.inc
  - src/series.f
  - src/tides.inc
  task: |-
    Rewrite `src/series.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` and `block data` may stay. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-sparse
  tags:
  - modernise
  - src/sparse.f
  modernise:
    files:
    - src/sparse.f
    keep_common: true
  shown:
  - Makefile
  - src/sparse.f
  - src/sparse.inc
  task: |-
    Rewrite `src/sparse.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` and `block data` may stay. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-stiff
  tags:
  - modernise
  - src/stiff.f
  modernise:
    files:
    - src/stiff.f
    keep_common: true
  shown:
  - Makefile
  - src/stiff.f
  task: |-
    Rewrite `src/stiff.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-tides
  tags:
  - modernise
  - src/tides.f
  modernise:
    files:
    - src/tides.f
    keep_common: true
  shown:
  - Makefile
  - src/physic.inc
  - src/tides.f
  - src/tides.inc
  task: |-
    Rewrite `src/tides.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` and `block data` may stay. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise-waves
  tags:
  - modernise
  - src/waves.f
  modernise:
    files:
    - src/waves.f
    keep_common: true
  shown:
  - Makefile
  - src/physic.inc
  - src/waves.f
  - src/waves.inc
  task: |-
    Rewrite `src/waves.f` in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` and `block data` may stay. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: modernise
  tags:
  - modernise
  modernise:
    files:
    - src/airsea.f
    - src/carbon.f
    - src/dense.f
    - src/seawat.f
    - src/series.f
    - src/sparse.f
    - src/stiff.f
    - src/tides.f
    - src/waves.f
    - src/physic.inc
    - src/tides.inc
    - src/sparse.inc
    - src/waves.inc
  shown:
  - Makefile
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    Rewrite these files in modern Fortran: in free form, with `implicit none`, and with nothing that Fortran 2018 lists as obsolescent or deleted, such as labelled `do`, arithmetic `if`, computed `go to`, `equivalence`, `entry`, statement functions, `character*n`, and specific intrinsic names like `dsqrt` and `float`. `common` blocks must become modules. Free form needs an ending such as `.f90` or `.F90`, so rename files, and mend callers and build files.

    `src/airsea.f`, `src/carbon.f`, `src/dense.f`, `src/seawat.f`, `src/series.f`, `src/sparse.f`, `src/stiff.f`, `src/tides.f`, `src/waves.f`, `src/physic.inc`, `src/tides.inc`, `src/sparse.inc`, `src/waves.inc`

    The same holds for every file that you add. Each procedure must keep its name, in a module or not.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-1
  tags:
  - bug
  - operator
  - drifts
  start_file: starts/bug-1.patch
  reference_file: references/bug-1.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.25272940351E-01, and the tolerance is 1e-12. The line is `step 9 3.25272940351E-01 4.18944389437E+02 1.02414129001E+03 1.64501788330E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -6.46799346482E-01, and the tolerance is 1e-12. The line is `step 18 -6.46799346482E-01 5.59632744658E+02 2.61730067112E+03 6.10133349383E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 8.54686444415E-02, and the tolerance is 3e-12. The line is `step 27 8.54686444415E-02 1.07070470465E+03 7.63976395815E+02 1.05238444981E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-2
  tags:
  - bug
  - sign
  - drifts
  start_file: starts/bug-2.patch
  reference_file: references/bug-2.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 1.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected `step 9 3.68862027662E-01 3.87480485581E+02 1.22025821014E+03 3.44088381969E-01`, got its end.
    A summer day on a coarse grid
    Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)
    estuary: the tracers need a shorter step
    Note: The following floating-point exceptions are signalling: IEEE_INVALID_FLAG IEEE_DENORMAL
    STOP 1
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-3
  tags:
  - bug
  - argument_order
  - drifts
  start_file: starts/bug-3.patch
  reference_file: references/bug-3.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 1.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected `step 9 3.68862027662E-01 3.87480485581E+02 1.22025821014E+03 3.44088381969E-01`, got its end.
    A summer day on a coarse grid
    Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)
    estuary: the diffusion did not converge
    Note: The following floating-point exceptions are signalling: IEEE_INVALID_FLAG
    STOP 1
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-4
  tags:
  - bug
  - dropped_factor
  - drifts
  start_file: starts/bug-4.patch
  reference_file: references/bug-4.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 103: expected 9.28246507284E-01, got 9.28370237452E-01, and the tolerance is 1e-12. The line is `alive, maturity, salt dose 9.28370237452E-01 1.13418142626E-01 1.22981854472E+01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 104: expected 7.14524163632E-01, got 7.14874044912E-01, and the tolerance is 3e-12. The line is `drift, spread, path (km) 7.14874044912E-01 -1.93323401564E-01 5.94973535183E+00 1.90927585726E+01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 105: expected 3.36536858132E-01, got 3.36602416700E-01, and the tolerance is 1e-12. The line is `retained, all supplied 3.36602416700E-01 3.48450045717E-01`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-5
  tags:
  - bug
  - index_offset
  - drifts
  start_file: starts/bug-5.patch
  reference_file: references/bug-5.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68843578411E-01, and the tolerance is 1e-12. The line is `step 9 3.68843578411E-01 3.87520723602E+02 1.22027022109E+03 3.43980204766E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.33852463714E-01, and the tolerance is 1e-12. The line is `step 18 -5.33852463714E-01 4.85668070805E+02 2.18410152595E+03 9.32031461299E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.03864579920E-01, and the tolerance is 3e-12. The line is `step 27 2.03864579920E-01 9.95654376301E+02 6.05587778437E+02 1.60413335414E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-6
  tags:
  - bug
  - dropped_update
  - drifts
  start_file: starts/bug-6.patch
  reference_file: references/bug-6.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 14: expected 6.48024138247E+08, got 6.48026725594E+08, and the tolerance is 0.001. The line is `nitrogen 6.48026725594E+08 1.69127628946E+07 1.14802053482E+07 -1.12348494748E+06`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 15: expected 2.77829095618E+10, got 2.77845406273E+10, and the tolerance is 0.1. The line is `carbon 2.77845406273E+10 3.23022713171E+09 1.31436484263E+08 -3.97090578331E+07`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 17: expected 1.25058384433E+01, got 6.11735450552E+01, and the tolerance is 1e-10. The line is `production (mmol C/m2/day) 6.11735450552E+01`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-7
  tags:
  - bug
  - stale_value
  - drifts
  start_file: starts/bug-7.patch
  reference_file: references/bug-7.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 1.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected `step 9 3.68862027662E-01 3.87480485581E+02 1.22025821014E+03 3.44088381969E-01`, got its end.
    A summer day on a coarse grid
    Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)
    estuary: the reactions did not converge
    Note: The following floating-point exceptions are signalling: IEEE_INVALID_FLAG IEEE_DENORMAL
    STOP 1
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-8
  tags:
  - bug
  - missing_exchange
  - drifts
  start_file: starts/bug-8.patch
  reference_file: references/bug-8.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68845076586E-01, and the tolerance is 1e-12. The line is `step 9 3.68845076586E-01 3.87506294501E+02 1.22015945333E+03 2.48876640332E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.33592639761E-01, and the tolerance is 1e-12. The line is `step 18 -5.33592639761E-01 4.85240921174E+02 2.18318694396E+03 6.39231284978E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.01972308095E-01, and the tolerance is 3e-12. The line is `step 27 2.01972308095E-01 9.88029519308E+02 6.05374242947E+02 1.07403814375E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-9
  tags:
  - bug
  - dropped_term
  - drifts
  start_file: starts/bug-9.patch
  reference_file: references/bug-9.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68861828251E-01, and the tolerance is 1e-12. The line is `step 9 3.68861828251E-01 3.87481219729E+02 1.22025827390E+03 3.44089171985E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.33564897114E-01, and the tolerance is 1e-12. The line is `step 18 -5.33564897114E-01 4.85192078126E+02 2.18332165075E+03 9.33291989791E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.02014381747E-01, and the tolerance is 3e-12. The line is `step 27 2.02014381747E-01 9.88095196497E+02 6.05460169571E+02 1.58764809724E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-10
  tags:
  - bug
  - index_order
  - crashes
  start_file: starts/bug-10.patch
  reference_file: references/bug-10.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`): It crashed.
      wind, stress, air, rain      1.45874705813E+01   3.83919578229E-01   1.56115286375E+01   9.52362352154E-01
      intrusion (km), enstrophy    5.22239347797E+01   3.33266982146E-10
    Gauge A
    double free or corruption (!prev)
    Program received signal SIGABRT: Process abort signal.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-11
  tags:
  - bug
  - bound
  - drifts
  start_file: starts/bug-11.patch
  reference_file: references/bug-11.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68710818051E-01, and the tolerance is 1e-12. The line is `step 9 3.68710818051E-01 3.87524608270E+02 1.21988594243E+03 3.42072215877E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.33794745056E-01, and the tolerance is 1e-12. The line is `step 18 -5.33794745056E-01 4.84805999418E+02 2.18452948152E+03 9.23860466116E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.02048820845E-01, and the tolerance is 3e-12. The line is `step 27 2.02048820845E-01 9.88427332083E+02 6.05793144004E+02 1.57291461575E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-12
  tags:
  - bug
  - integer_division
  - drifts
  start_file: starts/bug-12.patch
  reference_file: references/bug-12.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.14428620147E-01, and the tolerance is 1e-12. The line is `step 9 3.14428620147E-01 2.76171152127E+02 8.34651144162E+02 2.56131238761E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -4.83676600058E-01, and the tolerance is 1e-12. The line is `step 18 -4.83676600058E-01 2.86180623720E+02 2.10164803131E+03 6.70430142657E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 1.99771495109E-01, and the tolerance is 3e-12. The line is `step 27 1.99771495109E-01 5.94711160922E+02 5.17939291419E+02 1.16486710103E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-13
  tags:
  - bug
  - wrong_variable
  - drifts
  start_file: starts/bug-13.patch
  reference_file: references/bug-13.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.64637640945E-01, and the tolerance is 1e-12. The line is `step 9 3.64637640945E-01 3.80890991304E+02 1.21156278843E+03 3.41946519542E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.31096299463E-01, and the tolerance is 1e-12. The line is `step 18 -5.31096299463E-01 4.75198500547E+02 2.17237350969E+03 9.25400203090E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.02939297366E-01, and the tolerance is 3e-12. The line is `step 27 2.02939297366E-01 9.75902320029E+02 6.07081916996E+02 1.57364952122E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-14
  tags:
  - bug
  - dropped_call
  - drifts
  start_file: starts/bug-14.patch
  reference_file: references/bug-14.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 1.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got -8.78461903705E-05, and the tolerance is 1e-12. The line is `step 9 -8.78461903705E-05 0.00000000000E+00 4.98782045529E-03 1.19135898824E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got 3.08736407556E-03, and the tolerance is 1e-12. The line is `step 18 3.08736407556E-03 0.00000000000E+00 6.45068204418E-02 2.37678159670E-01`.
      step   18                    3.08736407556E-03   0.00000000000E+00   6.45068204418E-02   2.37678159670E-01
      step   27                    7.99530734041E-03   0.00000000000E+00   3.36662411819E-01   3.67588887700E-01
    estuary: the reactions did not converge
    Note: The following floating-point exceptions are signalling: IEEE_INVALID_FLAG
    STOP 1
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-15
  tags:
  - bug
  - single_precision
  - drifts
  start_file: starts/bug-15.patch
  reference_file: references/bug-15.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has a fault. Find it and mend it.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.44088381969E-01, got 3.44088382386E-01, and the tolerance is 3e-12. The line is `step 9 3.68862027662E-01 3.87480485581E+02 1.22025821014E+03 3.44088382386E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected 9.33257737435E-01, got 9.33257738468E-01, and the tolerance is 1e-12. The line is `step 18 -5.33559452817E-01 4.85175105468E+02 2.18328963765E+03 9.33257738468E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 1.58763773289E+00, got 1.58763773376E+00, and the tolerance is 1e-11. The line is `step 27 2.02044092059E-01 9.88159223715E+02 6.05463003329E+02 1.58763773376E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-16
  tags:
  - bug
  - call_order
  - drifts
  - several_faults
  start_file: starts/bug-16.patch
  reference_file: references/bug-16.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 2 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68861901309E-01, and the tolerance is 1e-12. The line is `step 9 3.68861901309E-01 3.87480604763E+02 1.22025784530E+03 3.44099356017E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.33559556560E-01, and the tolerance is 1e-12. The line is `step 18 -5.33559556560E-01 4.85174807854E+02 2.18328960892E+03 9.33255630092E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.02044249300E-01, and the tolerance is 3e-12. The line is `step 27 2.02044249300E-01 9.88159572607E+02 6.05462747687E+02 1.58761774971E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-17
  tags:
  - bug
  - operator
  - sign
  - drifts
  - several_faults
  start_file: starts/bug-17.patch
  reference_file: references/bug-17.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 2 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 4.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected `step 9 3.68862027662E-01 3.87480485581E+02 1.22025821014E+03 3.44088381969E-01`, got its end.
    A summer day on a coarse grid
    Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)
    STOP 4
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-18
  tags:
  - bug
  - dropped_factor
  - index_offset
  - drifts
  - several_faults
  start_file: starts/bug-18.patch
  reference_file: references/bug-18.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 2 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 50: expected 3.13722668404E+00, got 3.20559035944E+00, and the tolerance is 1e-11. The line is `salinity 3.20559035944E+00 2.96187914442E+01 3.18976085046E+01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 51: expected 2.59023352690E+02, got 2.59043302267E+02, and the tolerance is 1e-09. The line is `oxygen 2.59043302267E+02 2.62200523052E+02 2.71160124593E+02`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 52: expected 2.22547513117E-01, got 2.23588436492E-01, and the tolerance is 1e-12. The line is `bed stress 2.23588436492E-01 4.22917047402E-01 6.77614430852E-01`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-19
  tags:
  - bug
  - dropped_update
  - implied_save
  - drifts
  - several_faults
  start_file: starts/bug-19.patch
  reference_file: references/bug-19.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 2 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.62426827608E-01, and the tolerance is 1e-12. The line is `step 9 3.62426827608E-01 3.90041890890E+02 1.21257210476E+03 3.46488561893E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.43849201569E-01, and the tolerance is 1e-12. The line is `step 18 -5.43849201569E-01 4.91053606443E+02 2.23008244539E+03 9.46930908064E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 1.95864713862E-01, and the tolerance is 3e-12. The line is `step 27 1.95864713862E-01 1.00505778303E+03 6.09838097182E+02 1.60050476829E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-20
  tags:
  - bug
  - missing_exchange
  - stale_value
  - drifts
  - several_faults
  start_file: starts/bug-20.patch
  reference_file: references/bug-20.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 2 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68865016393E-01, and the tolerance is 1e-12. The line is `step 9 3.68865016393E-01 3.87481141142E+02 1.22026867972E+03 3.44091865853E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.33552547180E-01, and the tolerance is 1e-12. The line is `step 18 -5.33552547180E-01 4.85148521038E+02 2.18327112563E+03 9.33251856614E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.02079126747E-01, and the tolerance is 3e-12. The line is `step 27 2.02079126747E-01 9.88233134234E+02 6.05455868182E+02 1.58770242025E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-21
  tags:
  - bug
  - dropped_call
  - integer_division
  - wrong_variable
  - drifts
  - several_faults
  start_file: starts/bug-21.patch
  reference_file: references/bug-21.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 3 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 1.
    Run 1 (`./estuary cases/small.nml`), stdout, line 1: expected `A summer day on a coarse grid`, got its end.
    estuary: a spawning bed is on land
    STOP 1
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-22
  tags:
  - bug
  - argument_order
  - bound
  - index_order
  - drifts
  - several_faults
  start_file: starts/bug-22.patch
  reference_file: references/bug-22.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 3 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.69955150265E-01, and the tolerance is 1e-12. The line is `step 9 3.69955150265E-01 3.88424918332E+02 1.22550582269E+03 5.61566145525E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.32135477926E-01, and the tolerance is 1e-12. The line is `step 18 -5.32135477926E-01 4.85382464705E+02 2.17941585016E+03 1.33441091786E+00`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.03248233058E-01, and the tolerance is 3e-12. The line is `step 27 2.03248233058E-01 9.88296777305E+02 6.06556669442E+02 2.15061985601E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-23
  tags:
  - bug
  - operator
  - sign
  - single_precision
  - drifts
  - several_faults
  start_file: starts/bug-23.patch
  reference_file: references/bug-23.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 3 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 1.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 4.14068033634E-01, and the tolerance is 1e-12. The line is `step 9 4.14068033634E-01 4.31100322610E+02 2.01219696560E+03 5.52058793257E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected `step 18 -5.33559452817E-01 4.85175105467E+02 2.18328963765E+03 9.33257737435E-01`, got its end.
    A summer day on a coarse grid
    Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)
      step    9                    4.14068033634E-01   4.31100322610E+02   2.01219696560E+03   5.52058793257E-01
    estuary: the tracers need a shorter step
    STOP 1
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-24
  tags:
  - bug
  - dropped_factor
  - implied_save
  - index_offset
  - drifts
  - several_faults
  start_file: starts/bug-24.patch
  reference_file: references/bug-24.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 3 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.77963944752E-01, and the tolerance is 1e-12. The line is `step 9 3.77963944752E-01 3.83505489534E+02 1.26305174193E+03 3.41867067086E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.06133560562E-01, and the tolerance is 1e-12. The line is `step 18 -5.06133560562E-01 4.72008860884E+02 2.11083049329E+03 9.12781670631E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.15864215999E-01, and the tolerance is 3e-12. The line is `step 27 2.15864215999E-01 9.46489265656E+02 6.08156180236E+02 1.54407371485E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-25
  tags:
  - bug
  - dropped_term
  - dropped_update
  - missing_exchange
  - drifts
  - several_faults
  start_file: starts/bug-25.patch
  reference_file: references/bug-25.patch
  shown:
  - src/airsea.f
  - src/budgets.f90
  - src/carbon.f
  - src/constants.f90
  - src/dense.f
  - src/fields.f90
  - src/flow.f90
  - src/forcing.f90
  - src/gauges.f90
  - src/grid.f90
  - src/main.f90
  - src/model.f90
  - src/particles.f90
  - src/physic.inc
  - src/quality.f90
  - src/seawat.f
  - src/sediment.f90
  - src/series.f
  - src/settings.f90
  - src/sparse.f
  - src/sparse.inc
  - src/stiff.f
  - src/tides.f
  - src/tides.inc
  - src/transport.f90
  - src/waves.f
  - src/waves.inc
  - src/weather.f90
  task: |-
    This project has 3 faults. Find and mend them all.

    The symptom:
    ```text
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 6.82306240774E-02, and the tolerance is 1e-12. The line is `step 9 6.82306240774E-02 4.37286034790E+01 9.36899892386E+01 1.89213538380E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got 1.38566348612E-01, and the tolerance is 1e-12. The line is `step 18 1.38566348612E-01 2.23053667300E+02 5.95484441731E+02 3.32595665546E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 3.39939569755E-01, and the tolerance is 3e-12. The line is `step 27 3.39939569755E-01 7.68724042367E+01 7.78009875249E+02 2.24944461256E-01`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
