# The tasks are model-written. The files in tests/ and workloads/ come from `python -m benchmarks.generators.speed`.
name: fortran-speed
description: >-
  Model-written kernels to make faster: loop order and blocking, stencils, sparse products, N-body, reductions, array
  temporaries, formatted input and output, better algorithms and OpenMP.
language: fortran
scoring: strict
flags: [-O3]
tasks:
  - id: shortest-paths
    tags: [loop-order]
    task: |
      Write the module `paths`, which exports

          subroutine shortest_paths(n, d)
            integer, intent(in) :: n
            real(real64), intent(inout) :: d(n, n)

      On entry d(i, j) is the length of the edge from vertex i to vertex j of a complete directed graph: 0 for i = j,
      and otherwise random, between 0.001 and 1.001. On return it is the length of the shortest path from i to j.

      1 <= n <= 1000. Timed runs have n of at least 400.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: &double {relative: 1.0e-10, absolute: 1.0e-10}
    tolerance_reason: &normwise >-
      The weighted sums are divided by the norm, so their absolute error is the result's relative error. Another order
      of sums moves them by under 1e-11, and rounding to single precision by about 1e-8.
    given_files: [given/seeded.f90]
    driver_file: drivers/shortest-paths.f90
    baseline_file: baselines/shortest-paths.f90
    reference_file: references/shortest-paths.f90
    tests_file: tests/shortest-paths.jsonl
    workloads_file: workloads/shortest-paths.jsonl

  - id: cholesky
    tags: [loop-order]
    task: |
      Write the module `factorisation`, which exports

          subroutine cholesky(n, a)
            integer, intent(in) :: n
            real(real64), intent(inout) :: a(n, n)

      On entry the lower triangle of a, with the diagonal, is that of a dense, well-conditioned, symmetric positive
      definite matrix A, and the rest of a is 0. On return a is the lower triangular L with a positive diagonal for
      which matmul(L, transpose(L)) = A. The rest must still be 0.

      1 <= n <= 1500, and there may be several calls. Timed runs have n of at least 600.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/cholesky.f90
    baseline_file: baselines/cholesky.f90
    reference_file: references/cholesky.f90
    tests_file: tests/cholesky.jsonl
    workloads_file: workloads/cholesky.jsonl

  - id: heat-plate
    tags: [stencil]
    task: |
      Write a program that conducts heat through a plate of nx by ny cells, which is periodic in both directions.

      It reads one line of integers: seed, nx, ny, steps. With the given module it calls start(seed), then fills k(nx,
      ny), then u(nx, ny), and adds 1.5 to k. In each step, all cells change at once: a cell p gains 0.1 * f * (u(q) -
      u(p)) from each of its four neighbours q, where f = 2 * k(p) * k(q) / (k(p) + k(q)). On a narrow plate, a cell's
      neighbours may be the same cell, or the cell itself. At the end it calls summarise(u, nx * ny), and prints nothing
      else.

      1 <= nx, ny <= 400, and 0 <= steps <= 3000. Timed runs have sides of at least 50, and at least 500 steps.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    baseline_file: baselines/heat-plate.f90
    reference_file: references/heat-plate.f90
    tests_file: tests/heat-plate.jsonl
    workloads_file: workloads/heat-plate.jsonl

  - id: life
    tags: [stencil]
    task: |
      Write a program that plays Conway's Game of Life on a grid of nx by ny cells, which is periodic in both
      directions.

      It reads one line of integers: seed, nx, ny, steps. With the given module it calls start(seed), then draw(cells,
      nx * ny, 3) for the default integer array cells(nx, ny). A cell that draws 1 starts alive. In each step, all cells
      change at once: a cell is alive afterwards if 3 of its 8 neighbours were alive, or if it and 2 of them were. On a
      narrow grid, a cell counts once for each of the 8 directions in which it lies, even as its own neighbour.

      It prints two integers: the sum, over all steps, of the number of live cells after that step; and checksum(cells,
      nx * ny) for the last grid, with 1 for a live cell and 0 for a dead one. Both must be exact.

      1 <= nx, ny <= 1000, and 0 <= steps <= 1000. Timed runs have sides of at least 200, and at least 100 steps.
    given_files: [given/seeded.f90]
    baseline_file: baselines/life.f90
    reference_file: references/life.f90
    tests_file: tests/life.jsonl
    workloads_file: workloads/life.jsonl

  - id: sparse-product
    tags: [sparse]
    task: |
      Write the module `sparse_algebra`, which exports

          subroutine multiply(n, a_start, a_column, a_value, b_start, b_column, b_value, c_start, c_column, c_value)
            integer, intent(in) :: n, a_start(n + 1), a_column(*), b_start(n + 1), b_column(*)
            real(real64), intent(in) :: a_value(*), b_value(*)
            integer, intent(out) :: c_start(n + 1)
            integer, allocatable, intent(out) :: c_column(:)
            real(real64), allocatable, intent(out) :: c_value(:)

      It forms C = A B for n by n matrices in compressed rows: the entries of row i of A are at the places a_start(i) to
      a_start(i + 1) - 1 of a_column and a_value, and a_start(1) = 1. A row of A or B may be empty. Its columns are
      random and in no order, and entries that repeat a column add up.

      Row i of C has one entry for each column j for which some A(i, k) and B(k, j) are both stored, whatever its value,
      in rising order of j. c_column and c_value must be allocated, from index 1, and may be longer than needed.

      1 <= n <= 50000, a row of A or B has at most 30 entries, and there may be several calls. Timed runs have n of at
      least 5000.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/sparse-product.f90
    baseline_file: baselines/sparse-product.f90
    reference_file: references/sparse-product.f90
    tests_file: tests/sparse-product.jsonl
    workloads_file: workloads/sparse-product.jsonl

  - id: sparse-steps
    tags: [sparse]
    task: |
      Write the module `propagation`, which exports

          subroutine advance(n, entries, row, column, value, vectors, steps, x)
            integer, intent(in) :: n, entries, row(entries), column(entries), vectors, steps
            real(real64), intent(in) :: value(entries)
            real(real64), intent(inout) :: x(n, vectors)

      It replaces x with x + A x, `steps` times. The n by n matrix A is the sum of its entries: entry e is value(e), at
      row(e) and column(e). The places are random and in no order. They may repeat, and a row may have none.

      1 <= n <= 5000, 0 <= entries <= 100000, 1 <= vectors <= 50, and 0 <= steps <= 200. Timed runs have at least 1000
      rows, 20000 entries, 10 vectors and 40 steps.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/sparse-steps.f90
    baseline_file: baselines/sparse-steps.f90
    reference_file: references/sparse-steps.f90
    tests_file: tests/sparse-steps.jsonl
    workloads_file: workloads/sparse-steps.jsonl

  - id: gravity
    tags: [n-body, openmp]
    task: |
      Write the module `gravity`, which exports

          subroutine accelerations(n, mass, x, a)
            integer, intent(in) :: n
            real(real64), intent(in) :: mass(n), x(3, n)
            real(real64), intent(out) :: a(3, n)

      a(:, i) is the sum, over all other bodies j, of mass(j) * d / (sum(d**2) + 1d-4)**1.5, where d = x(:, j) - x(:,
      i). The masses are between 0.5 and 2.5, and the coordinates are random, between -1 and 1.

      1 <= n <= 10000. Timed runs have n of at least 4000.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    threads: 2
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/gravity.f90
    baseline_file: baselines/gravity.f90
    reference_file: references/gravity.f90
    tests_file: tests/gravity.jsonl
    workloads_file: workloads/gravity.jsonl

  - id: soft-spheres
    tags: [n-body]
    task: |
      Write the module `spheres`, which exports

          subroutine repel(n, box, x, force, energy)
            integer, intent(in) :: n
            real(real64), intent(in) :: box, x(3, n)
            real(real64), intent(out) :: force(3, n), energy

      The spheres lie at random, distinct places in a periodic cube, with coordinates between 0 and box. For a pair i <
      j, let d be the shortest periodic image of x(:, i) - x(:, j), and r its length. A pair with r < 1 adds (1 - r)**3
      / 3 to the energy, adds (1 - r)**2 * d / r to force(:, i), and takes the same from force(:, j). Other pairs add
      nothing.

      1 <= n <= 3000, and 2 <= box <= 12. There are up to 100 calls, each with unrelated positions. Timed runs have n of
      at least 500, and box of at least 4.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/soft-spheres.f90
    baseline_file: baselines/soft-spheres.f90
    reference_file: references/soft-spheres.f90
    tests_file: tests/soft-spheres.jsonl
    workloads_file: workloads/soft-spheres.jsonl

  - id: autocovariance
    tags: [reduction]
    task: |
      Write a program that finds the autocovariance of a series.

      It reads one line of integers: seed, n, lags. With the given module it calls start(seed), then fills x(n), and
      subtracts the mean of x from x. For k = 1 to lags, c(k) is the sum of x(i) * x(i + k) over i = 1 to n - k, divided
      by n - k. It calls summarise(c, lags), and prints nothing else.

      1 <= lags < n <= 300000, and lags <= 4000. Timed runs have n of at least 50000, and at least 500 lags.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    baseline_file: baselines/autocovariance.f90
    reference_file: references/autocovariance.f90
    tests_file: tests/autocovariance.jsonl
    workloads_file: workloads/autocovariance.jsonl

  - id: fourier-sums
    tags: [reduction]
    task: |
      Write the module `spectra`, which exports

          subroutine fourier_sums(n, t, y, m, c, s)
            integer, intent(in) :: n, m
            real(real64), intent(in) :: t(n), y(n)
            real(real64), intent(out) :: c(m), s(m)

      For k = 1 to m, c(k) is the sum of y * cos(k * t), and s(k) the sum of y * sin(k * t). The times t are random,
      between -3 and 3, and in no order. The samples y are between -1 and 1.

      1 <= n <= 20000, and 1 <= m <= 3000. Timed runs have n of at least 3000, and m of at least 300.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/fourier-sums.f90
    baseline_file: baselines/fourier-sums.f90
    reference_file: references/fourier-sums.f90
    tests_file: tests/fourier-sums.jsonl
    workloads_file: workloads/fourier-sums.jsonl

  - id: wave-box
    tags: [temporaries]
    task: |
      Write the module `waves`, which exports

          subroutine propagate(nx, ny, nz, steps, c, u)
            integer, intent(in) :: nx, ny, nz, steps
            real(real64), intent(in) :: c(nx, ny, nz)
            real(real64), intent(inout) :: u(nx, ny, nz)

      It advances a wave in a box that is periodic in all three directions. Each step makes new = 2 * u - old + c *
      (mean - u), then old = u and u = new. At the start old = u. `mean` at (i, j, k) is the mean of u over the 27
      places (i-1:i+1, j-1:j+1, k-1:k+1), which wrap around, so that in a narrow box a cell may count several times. c
      is between 0.5 and 1.5.

      1 <= nx, ny, nz <= 80, and 0 <= steps <= 400. Timed runs have sides of at least 20, and at least 50 steps.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/wave-box.f90
    baseline_file: baselines/wave-box.f90
    reference_file: references/wave-box.f90
    tests_file: tests/wave-box.jsonl
    workloads_file: workloads/wave-box.jsonl

  - id: k-means
    tags: [temporaries, openmp]
    task: |
      Write a program that clusters points by Lloyd's algorithm.

      It reads one line of integers: seed, n, dimensions, k, rounds. With the given module it calls start(seed), then
      fills x(dimensions, n). The centres, centre(dimensions, k), start as the first k points. In each round, every
      point joins the centre that is nearest in Euclidean distance, and then each centre that has any points moves to
      their mean. No point is so nearly tied between two centres that rounding in double precision matters. At the end
      it calls summarise(centre, dimensions * k), and prints nothing else.

      1 <= k <= n <= 50000, k <= 200, 1 <= dimensions <= 32, and 1 <= rounds <= 30. Timed runs have at least 5000
      points, 8 dimensions, 40 centres and 5 rounds.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    threads: 2
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    baseline_file: baselines/k-means.f90
    reference_file: references/k-means.f90
    tests_file: tests/k-means.jsonl
    workloads_file: workloads/k-means.jsonl

  - id: read-table
    tags: [formatted-io]
    task: |
      Write the module `table_input`, which exports

          subroutine read_rows(n, lines, x)
            integer, intent(in) :: n
            character(80), intent(in) :: lines(n)
            real(real64), intent(out) :: x(4, n)

      x(:, i) gets the four numbers of lines(i). A line may begin with blanks, is padded with blanks, and may be full.
      Between two numbers there are blanks, or a comma with or without blanks after it. A number is an optional minus
      sign, 1 to 4 digits (perhaps with zeros in front), a point, 1 to 8 digits, and an optional exponent. That is one
      of the letters E, e, D and d, an optional sign, and 1 or 2 digits; its value is between -25 and 25. For example:

          -12.5, 0.03125E-04  007.25d2,-9000.00000001e+11

      1 <= n <= 3000, and there are up to 300 calls. Timed runs have n of at least 500. Each number must be right to a
      relative 1e-12, so it need not be the nearest real.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    driver_file: drivers/read-table.f90
    baseline_file: baselines/read-table.f90
    reference_file: references/read-table.f90
    tests_file: tests/read-table.jsonl
    workloads_file: workloads/read-table.jsonl

  - id: write-table
    tags: [formatted-io]
    task: |
      Write the module `table_output`, which exports

          subroutine write_rows(n, id, x, lines)
            integer, intent(in) :: n, id(n)
            real(real64), intent(in) :: x(4, n)
            character(64), intent(out) :: lines(n)

      lines(i) gets id(i) and x(:, i), exactly as gfortran writes them with the format (i8, 4f14.6). So each field is
      aligned to the right, a real below 1 in size has a 0 before its point, and a negative real keeps its sign even as
      -0.000000. A real's exact binary value is rounded to the nearest, and an exact tie to the even last digit. Ties do
      occur.

      0 <= id < 10**8. Each real is below 600000 in size, is not 0, and has at most 32 significant bits. 1 <= n <= 3000,
      and there are up to 300 calls. Timed runs have n of at least 500.
    given_files: [given/seeded.f90]
    driver_file: drivers/write-table.f90
    baseline_file: baselines/write-table.f90
    reference_file: references/write-table.f90
    tests_file: tests/write-table.jsonl
    workloads_file: workloads/write-table.jsonl

  - id: running-median
    tags: [algorithm]
    task: |
      Write a program that smooths a series with a running median.

      It reads one line of integers: seed, n, width. With the given module it calls start(seed), then fills x(n). For i
      = 1 to n - width + 1, median(i) is the median of x(i:i + width - 1): the middle value, or the mean of the two
      middle values if width is even. It calls summarise(median, n - width + 1), and prints nothing else.

      1 <= width <= n <= 400000, and width <= 200. Timed runs have n of at least 100000, and width of at least 30.

      Results must be right to a relative 1e-10 in the 2-norm. That allows sums in any order, but not single precision.
    tolerance: *double
    tolerance_reason: *normwise
    given_files: [given/seeded.f90]
    baseline_file: baselines/running-median.f90
    reference_file: references/running-median.f90
    tests_file: tests/running-median.jsonl
    workloads_file: workloads/running-median.jsonl

  - id: rank-correlation
    tags: [algorithm]
    task: |
      Write a program that finds Kendall's S for each pair of columns of a table.

      It reads one line of integers: seed, n, m, levels. With the given module it calls start(seed), then draw(x, n * m,
      levels) for the default integer array x(n, m). For columns a and b, S is the number of pairs of rows i < j for
      which (x(j, a) - x(i, a)) * (x(j, b) - x(i, b)) is positive, less the number for which it is negative. It prints
      the exact S of each pair a < b, one on a line, in the order (1, 2), (1, 3), ..., (1, m), (2, 3), ..., (m - 1, m).

      1 <= n <= 3000, 2 <= m <= 40, and 1 <= levels <= 5000. Timed runs have at least 1000 rows, 10 columns and 100
      levels.
    given_files: [given/seeded.f90]
    baseline_file: baselines/rank-correlation.f90
    reference_file: references/rank-correlation.f90
    tests_file: tests/rank-correlation.jsonl
    workloads_file: workloads/rank-correlation.jsonl
