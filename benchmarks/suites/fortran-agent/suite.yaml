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
     12.8%  advance_swarm  src/particles.f90
     12.2%  network        src/quality.f90
      9.4%  sight          src/waves.f
      8.3%  disper         src/waves.f
      7.8%  spadd          src/sparse.f
      5.2%  correlation    src/weather.f90
      4.7%  kriged         src/weather.f90
      4.4%  cell_triple    src/flow.f90
      4.4%  tendency       src/flow.f90
      3.9%  edge_triple    src/flow.f90
      2.6%  air_at         src/weather.f90
      2.6%  substituted    src/weather.f90
      2.1%  spprec         src/sparse.f
      1.8%  host_cell      src/particles.f90
      1.6%  fetch          src/waves.f
      1.6%  spsolv         src/sparse.f
      1.3%  advance_flow   src/flow.f90
      1.0%  face_flux      src/flow.f90
      1.0%  riemann_flux   src/flow.f90
      1.0%  current        src/particles.f90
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
    Make `src/waves.f` faster, with the same results. It takes 21% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.8%  advance_swarm  src/particles.f90
     12.2%  network        src/quality.f90
      9.4%  sight          src/waves.f
      8.3%  disper         src/waves.f
      7.8%  spadd          src/sparse.f
      5.2%  correlation    src/weather.f90
      4.7%  kriged         src/weather.f90
      4.4%  cell_triple    src/flow.f90
      4.4%  tendency       src/flow.f90
      3.9%  edge_triple    src/flow.f90
      2.6%  air_at         src/weather.f90
      2.6%  substituted    src/weather.f90
      2.1%  spprec         src/sparse.f
      1.8%  host_cell      src/particles.f90
      1.6%  fetch          src/waves.f
      1.6%  spsolv         src/sparse.f
      1.3%  advance_flow   src/flow.f90
      1.0%  face_flux      src/flow.f90
      1.0%  riemann_flux   src/flow.f90
      1.0%  current        src/particles.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/waves.f`.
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
    Make `src/flow.f90` faster, with the same results. It takes 16% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.8%  advance_swarm  src/particles.f90
     12.2%  network        src/quality.f90
      9.4%  sight          src/waves.f
      8.3%  disper         src/waves.f
      7.8%  spadd          src/sparse.f
      5.2%  correlation    src/weather.f90
      4.7%  kriged         src/weather.f90
      4.4%  cell_triple    src/flow.f90
      4.4%  tendency       src/flow.f90
      3.9%  edge_triple    src/flow.f90
      2.6%  air_at         src/weather.f90
      2.6%  substituted    src/weather.f90
      2.1%  spprec         src/sparse.f
      1.8%  host_cell      src/particles.f90
      1.6%  fetch          src/waves.f
      1.6%  spsolv         src/sparse.f
      1.3%  advance_flow   src/flow.f90
      1.0%  face_flux      src/flow.f90
      1.0%  riemann_flux   src/flow.f90
      1.0%  current        src/particles.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/flow.f90`.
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
     12.8%  advance_swarm  src/particles.f90
     12.2%  network        src/quality.f90
      9.4%  sight          src/waves.f
      8.3%  disper         src/waves.f
      7.8%  spadd          src/sparse.f
      5.2%  correlation    src/weather.f90
      4.7%  kriged         src/weather.f90
      4.4%  cell_triple    src/flow.f90
      4.4%  tendency       src/flow.f90
      3.9%  edge_triple    src/flow.f90
      2.6%  air_at         src/weather.f90
      2.6%  substituted    src/weather.f90
      2.1%  spprec         src/sparse.f
      1.8%  host_cell      src/particles.f90
      1.6%  fetch          src/waves.f
      1.6%  spsolv         src/sparse.f
      1.3%  advance_flow   src/flow.f90
      1.0%  face_flux      src/flow.f90
      1.0%  riemann_flux   src/flow.f90
      1.0%  current        src/particles.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/particles.f90`.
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
    Make `src/weather.f90` faster, with the same results. It takes 15% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.8%  advance_swarm  src/particles.f90
     12.2%  network        src/quality.f90
      9.4%  sight          src/waves.f
      8.3%  disper         src/waves.f
      7.8%  spadd          src/sparse.f
      5.2%  correlation    src/weather.f90
      4.7%  kriged         src/weather.f90
      4.4%  cell_triple    src/flow.f90
      4.4%  tendency       src/flow.f90
      3.9%  edge_triple    src/flow.f90
      2.6%  air_at         src/weather.f90
      2.6%  substituted    src/weather.f90
      2.1%  spprec         src/sparse.f
      1.8%  host_cell      src/particles.f90
      1.6%  fetch          src/waves.f
      1.6%  spsolv         src/sparse.f
      1.3%  advance_flow   src/flow.f90
      1.0%  face_flux      src/flow.f90
      1.0%  riemann_flux   src/flow.f90
      1.0%  current        src/particles.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/weather.f90`.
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
     12.8%  advance_swarm  src/particles.f90
     12.2%  network        src/quality.f90
      9.4%  sight          src/waves.f
      8.3%  disper         src/waves.f
      7.8%  spadd          src/sparse.f
      5.2%  correlation    src/weather.f90
      4.7%  kriged         src/weather.f90
      4.4%  cell_triple    src/flow.f90
      4.4%  tendency       src/flow.f90
      3.9%  edge_triple    src/flow.f90
      2.6%  air_at         src/weather.f90
      2.6%  substituted    src/weather.f90
      2.1%  spprec         src/sparse.f
      1.8%  host_cell      src/particles.f90
      1.6%  fetch          src/waves.f
      1.6%  spsolv         src/sparse.f
      1.3%  advance_flow   src/flow.f90
      1.0%  face_flux      src/flow.f90
      1.0%  riemann_flux   src/flow.f90
      1.0%  current        src/particles.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/quality.f90`.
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
    Make `src/sparse.f` faster, with the same results. It takes 12% of the project's time.

    The hidden runs spend their CPU time here. A procedure's share includes what is inlined, and its libraries.
    ```text
     12.8%  advance_swarm  src/particles.f90
     12.2%  network        src/quality.f90
      9.4%  sight          src/waves.f
      8.3%  disper         src/waves.f
      7.8%  spadd          src/sparse.f
      5.2%  correlation    src/weather.f90
      4.7%  kriged         src/weather.f90
      4.4%  cell_triple    src/flow.f90
      4.4%  tendency       src/flow.f90
      3.9%  edge_triple    src/flow.f90
      2.6%  air_at         src/weather.f90
      2.6%  substituted    src/weather.f90
      2.1%  spprec         src/sparse.f
      1.8%  host_cell      src/particles.f90
      1.6%  fetch          src/waves.f
      1.6%  spsolv         src/sparse.f
      1.3%  advance_flow   src/flow.f90
      1.0%  face_flux      src/flow.f90
      1.0%  riemann_flux   src/flow.f90
      1.0%  current        src/particles.f90
    ```

    Your score is the wall time of the project as it is over that of yours, on the hidden runs and 2 cores. Each run starts from a new copy of the built project. The judge adds `-fopenmp` to every compile, and a data race fails.

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change only `src/sparse.f`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 103: expected 9.28246507284E-01, got 9.67885510519E-01, and the tolerance is 1e-12. The line is `alive, maturity, salt dose 9.67885510519E-01 4.97397500545E-02 5.49877465439E+00`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 104: expected 7.14524163632E-01, got -5.94288709707E+00, and the tolerance is 3e-12. The line is `drift, spread, path (km) -5.94288709707E+00 -4.42396363984E+00 3.15970176032E+00 9.40974208679E+00`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 105: expected 3.36536858132E-01, got 1.94378330508E-03, and the tolerance is 1e-12. The line is `retained, all supplied 1.94378330508E-03 1.94380206989E-03`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 57: expected 3.33266982146E-10, got 4.42574225763E-10, and the tolerance is 1e-21. The line is `intrusion (km), enstrophy 5.22239347797E+01 4.42574225763E-10`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 93: expected 3.66539939928E-01, got 2.59815935109E+03, and the tolerance is 3e-12. The line is `level 2.59815935109E+03 9.88539050582E-01 3.35420979965E-01 3.02178683501E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 94: expected 4.82658887164E-03, got 2.59815935109E+03, and the tolerance is 1e-14. The line is `mud 2.59815935109E+03 9.88539050582E-01 3.35420979965E-01 3.02178683501E-01`.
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
    estuary: the tracers need a shorter step
    Note: The following floating-point exceptions are signalling: IEEE_DIVIDE_BY_ZERO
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.17520776311E-01, and the tolerance is 1e-12. The line is `step 9 3.17520776311E-01 4.31474861675E+02 9.94881421168E+02 3.66180515878E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -6.93664875469E-01, and the tolerance is 1e-12. The line is `step 18 -6.93664875469E-01 6.64499263509E+02 2.88329467358E+03 1.11219192696E+00`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got -1.25515420339E-03, and the tolerance is 3e-12. The line is `step 27 -1.25515420339E-03 1.02292039178E+03 1.11204899750E+03 1.74418577156E+00`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.56766563340E-01, and the tolerance is 1e-12. The line is `step 9 3.56766563340E-01 3.94854254677E+02 1.16548853811E+03 3.48112141629E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.70748223194E-01, and the tolerance is 1e-12. The line is `step 18 -5.70748223194E-01 5.07956050273E+02 2.30246854261E+03 9.64511514632E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 1.82030665325E-01, and the tolerance is 3e-12. The line is `step 27 1.82030665325E-01 1.04441990976E+03 6.08432845671E+02 1.65015140913E+00`.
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
    malloc(): unsorted double linked list corrupted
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 60: expected -7.17422952222E-03, got -9.20641849997E-03, and the tolerance is 3e-14. The line is `mean, misfit, high, low -9.20641849997E-03 3.85635888615E-02 9.78329282296E-01 -9.70676005336E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 61: expected 9.81122997156E-01, got 9.86222482147E-01, and the tolerance is 1e-12. The line is `M2 amplitude, phase 9.86222482147E-01 6.18698628520E+01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 62: expected 1.74595196003E-02, got 1.44750538383E-02, and the tolerance is 1e-13. The line is `M4 amplitude, phase 1.44750538383E-02 2.40560251203E+02`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 14: expected 6.48024138247E+08, got 6.48026190433E+08, and the tolerance is 0.001. The line is `nitrogen 6.48026190433E+08 1.69111558231E+07 1.14802053482E+07 -1.12241303713E+06`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 15: expected 2.77829095618E+10, got 2.77888867971E+10, and the tolerance is 0.1. The line is `carbon 2.77888867971E+10 3.23024208774E+09 1.31436484263E+08 -3.53778441206E+07`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 17: expected 1.25058384433E+01, got -2.84177507368E+01, and the tolerance is 1e-10. The line is `production (mmol C/m2/day) -2.84177507368E+01`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.71242575118E-01, and the tolerance is 1e-12. The line is `step 9 3.71242575118E-01 3.88433386903E+02 1.23901733905E+03 3.46200320456E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.34343087757E-01, and the tolerance is 1e-12. The line is `step 18 -5.34343087757E-01 4.96531027865E+02 2.18142324327E+03 9.45864201575E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.00486235471E-01, and the tolerance is 3e-12. The line is `step 27 2.00486235471E-01 1.00208420331E+03 6.04686757220E+02 1.60436859343E+00`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 50: expected 3.13722668404E+00, got 6.95284167441-310, and the tolerance is 1e-11. The line is `salinity 6.95284167441-310 0.00000000000E+00 3.95252516673-323`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 51: expected 2.59023352690E+02, got 6.95284167441-310, and the tolerance is 1e-09. The line is `oxygen 6.95284167441-310 0.00000000000E+00 3.95252516673-323`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 52: expected 2.22547513117E-01, got 6.95284167441-310, and the tolerance is 1e-12. The line is `bed stress 6.95284167441-310 0.00000000000E+00 3.95252516673-323`.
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 12: expected 8.34446978983E+17, got 8.34446978981E+17, and the tolerance is 1e+06. The line is `heat 8.34446978981E+17 8.66891344414E+16 6.17470795471E+15 2.41659220507E+16`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 16: expected 3.84334932253E+02, got 3.84334932239E+02, and the tolerance is 1e-09. The line is `surface heating (W/m2) 3.84334932239E+02 -5.80643403035E+01 1.71638756572E+00 -9.12987086858E+01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 17: expected 1.25058384433E+01, got 1.25058384425E+01, and the tolerance is 1e-10. The line is `production (mmol C/m2/day) 1.25058384425E+01`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-16
  tags:
  - bug
  - call_order
  - implied_save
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.62426827608E-01, and the tolerance is 1e-12. The line is `step 9 3.62426827608E-01 3.90041890890E+02 1.21257210476E+03 3.46488561893E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.43849201569E-01, and the tolerance is 1e-12. The line is `step 18 -5.43849201569E-01 4.91053606443E+02 2.23008244539E+03 9.46930908064E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 1.95864713862E-01, and the tolerance is 3e-12. The line is `step 27 1.95864713862E-01 1.00505778303E+03 6.09838097182E+02 1.60050476829E+00`.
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
  - argument_order
  - dropped_factor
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.20125329699E-01, and the tolerance is 1e-12. The line is `step 9 3.20125329699E-01 2.48777301097E+02 7.64200596265E+02 1.93296982919E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -1.87127463647E-01, and the tolerance is 1e-12. The line is `step 18 -1.87127463647E-01 1.70422555509E+02 1.72091369677E+03 4.34307238730E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 3.56705757533E-01, and the tolerance is 3e-12. The line is `step 27 3.56705757533E-01 2.95666411138E+02 7.39065185152E+02 7.74076689643E-01`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-19
  tags:
  - bug
  - dropped_update
  - index_offset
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
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 1.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected `step 9 3.68862027662E-01 3.87480485581E+02 1.22025821014E+03 3.44088381969E-01`, got its end.
    A summer day on a coarse grid
    Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)
    estuary: the reactions did not converge
    estuary: the reactions did not converge
    STOP 1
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68675390981E-01, and the tolerance is 1e-12. The line is `step 9 3.68675390981E-01 3.87267840390E+02 1.21934608805E+03 3.44035050360E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.33725002541E-01, and the tolerance is 1e-12. The line is `step 18 -5.33725002541E-01 4.85098930828E+02 2.18425802992E+03 9.33522334281E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.01646618777E-01, and the tolerance is 3e-12. The line is `step 27 2.01646618777E-01 9.87145919855E+02 6.04024361357E+02 1.58730382074E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-21
  tags:
  - bug
  - bound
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 1.22025821014E+03, got 0.00000000000E+00, and the tolerance is 1e-08. The line is `step 9 3.68862027662E-01 3.87480485581E+02 0.00000000000E+00 3.44088381969E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected 2.18328963765E+03, got 0.00000000000E+00, and the tolerance is 1e-08. The line is `step 18 -5.33559452817E-01 4.85175105467E+02 0.00000000000E+00 9.33257737435E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 6.05463003329E+02, got 0.00000000000E+00, and the tolerance is 3e-09. The line is `step 27 2.02044092059E-01 9.88159223715E+02 0.00000000000E+00 1.58763773289E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-22
  tags:
  - bug
  - dropped_call
  - integer_division
  - single_precision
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68881965157E-01, and the tolerance is 1e-12. The line is `step 9 3.68881965157E-01 3.87466259304E+02 1.22039926617E+03 3.44102447745E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.32979061584E-01, and the tolerance is 1e-12. The line is `step 18 -5.32979061584E-01 4.82825549870E+02 2.18104809512E+03 9.31828629482E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.05695624422E-01, and the tolerance is 3e-12. The line is `step 27 2.05695624422E-01 9.95930744834E+02 6.04218883805E+02 1.59203224246E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-23
  tags:
  - bug
  - dropped_call
  - single_precision
  - wrong_variable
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.68246767608E-01, and the tolerance is 1e-12. The line is `step 9 3.68246767608E-01 3.87507421007E+02 1.21659229412E+03 3.44026498462E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.34304819068E-01, and the tolerance is 1e-12. The line is `step 18 -5.34304819068E-01 4.84476353011E+02 2.18476241476E+03 9.32934836509E-01`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.01834018737E-01, and the tolerance is 3e-12. The line is `step 27 2.01834018737E-01 9.88206500631E+02 6.04953980243E+02 1.58762884600E+00`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-24
  tags:
  - bug
  - call_order
  - operator
  - sign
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
    Run 1 (`./estuary cases/small.nml`), its status: expected 0, got 8.
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected `step 9 3.68862027662E-01 3.87480485581E+02 1.22025821014E+03 3.44088381969E-01`, got its end.
    A summer day on a coarse grid
    Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)
    STOP 8
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
- id: bug-25
  tags:
  - bug
  - argument_order
  - dropped_factor
  - implied_save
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
    Run 1 (`./estuary cases/small.nml`), stdout, line 4: expected 3.68862027662E-01, got 3.69881481718E-01, and the tolerance is 1e-12. The line is `step 9 3.69881481718E-01 3.88513638597E+02 1.22608099446E+03 6.70014916572E+00`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 5: expected -5.33559452817E-01, got -5.32596185067E-01, and the tolerance is 1e-12. The line is `step 18 -5.32596185067E-01 4.86605130777E+02 2.18261204056E+03 9.17681624735E+00`.
    Run 1 (`./estuary cases/small.nml`), stdout, line 6: expected 2.02044092059E-01, got 2.01638131038E-01, and the tolerance is 3e-12. The line is `step 27 2.01638131038E-01 9.84971632339E+02 6.03528871720E+02 1.03326944322E+01`.
    ```

    The project is built with `make`. `./estuary cases/small.nml` must give the right output, but for rounding, and so must other runs on hidden inputs. You may change, add, rename and remove sources and build files. Edits to tests and input files are dropped.
