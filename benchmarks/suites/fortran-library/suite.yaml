# The tasks are model-written. The files in tests/ come from `python -m benchmarks.generators.library`.
name: fortran-library
description: >-
  Model-written tasks of library work: modules with derived types, LAPACK, OpenMP, C interoperability, files, finding
  bugs in a module, and modernising FORTRAN 77.
language: fortran
scoring: strict
tasks:
  - id: polynomial-type
    tags: [derived-types]
    task: |
      Write the module `polynomials`, for polynomials in one variable with integer(int64) coefficients. It exports the
      type `polynomial`, whose components are yours to choose, and what follows, where p and q are polynomials:

      - from_coefficients(c): the polynomial c(1) + c(2)*x + c(3)*x**2 + ..., for integer(int64) :: c(:). c may be
        empty, and may end in zeros.
      - p%degree(): a default integer, the highest power whose coefficient is not 0, or -1 for the zero polynomial.
      - p%coefficient(k): the integer(int64) coefficient of x**k, for any default integer k >= 0.
      - p%at(x): the integer(int64) value at the integer(int64) x.
      - p%derivative(): a polynomial.
      - The operators p + q, p - q, p * q, s * p for an integer(int64) s, and p == q.

      A variable that was never assigned is the zero polynomial. Assignment makes an independent copy. The arguments of
      every function are intent(in).

      The tests use every operation, on degrees up to 20, with zero polynomials and with terms that cancel. All values
      fit in 64 bits, and must be exact.
    driver_file: drivers/polynomial-type.f90
    reference_file: references/polynomial-type.f90
    tests_file: tests/polynomial-type.jsonl

  - id: running-moments
    tags: [derived-types]
    task: |
      Write the module `statistics`, which exports the type `moments`. A variable of it summarises the samples that it
      has been given, and starts with none. Its components are yours to choose, and its bindings are:

          subroutine add(self, x)          ! real(real64), intent(in) :: x. Takes one more sample
          subroutine absorb(self, other)   ! type(moments), intent(in) :: other. Takes all the samples of other
          function samples(self)           ! integer(int64): how many there are
          function mean(self)              ! real(real64): their mean, or 0 if there are none
          function variance(self)          ! real(real64): sum((x - mean)**2) / (samples - 1), or 0 for fewer than 2

      The functions have intent(in) :: self. Assignment makes an independent copy. Use no real kind wider than real64.

      The tests use several variables at once, empty ones too, and exceed 1e12 samples through `absorb`. Samples range
      from 1e-25 to 1e25 in size. Results must be within a relative 1e-9. In one test the mean is about 1e8 times the
      standard deviation, and there a relative 1e-5 is enough.
    forbid: [quad]
    tolerance: {relative: 1.0e-9}
    tolerance_reason: >-
      Updating formulas err by about 1e-15, and by 1e-8 under the large offset, where sums of squares lose every digit.
    driver_file: drivers/running-moments.f90
    reference_file: references/running-moments.f90
    tests_file: tests/running-moments.jsonl

  - id: ode-stepper
    tags: [derived-types]
    task: |
      Write the module `multistep`, which exports the type `adams2`, a concrete extension of `stepper` from the given
      module `ode_base`. A new variable of it has no history.

      `step` advances y from t to t + h, and t with it. It calls system%slope exactly once, for f at the old t and y.
      With no history the new y is y + h*f. Otherwise it is y + h*((1 + w/2)*f - (w/2)*fp), where fp and hp are the f
      and h of this stepper's previous step, and w = h/hp. `reset` forgets the history; the size of y may change after
      it.

      The tests use two steppers in turn, through class(stepper), with steps of varying size, and count the calls of
      `slope`. Reals must be within 1e-9 * max(1, |exact value|). The code is compiled with -std=f2018.
    flags: [-std=f2018]
    given:
      ode_base.f90: |
        module ode_base
          implicit none
          integer, parameter :: wp = kind(1.0d0)

          type, abstract :: ode_system
          contains
            procedure(slope_of), deferred :: slope
          end type

          type, abstract :: stepper
          contains
            procedure(step_of), deferred :: step
            procedure(reset_of), deferred :: reset
          end type

          abstract interface
            subroutine slope_of(self, t, y, f)
              import :: ode_system, wp
              class(ode_system), intent(inout) :: self
              real(wp), intent(in) :: t, y(:)
              real(wp), intent(out) :: f(:)
            end subroutine

            subroutine step_of(self, system, t, y, h)
              import :: stepper, ode_system, wp
              class(stepper), intent(inout) :: self
              class(ode_system), intent(inout) :: system
              real(wp), intent(inout) :: t, y(:)
              real(wp), intent(in) :: h
            end subroutine

            subroutine reset_of(self)
              import :: stepper
              class(stepper), intent(inout) :: self
            end subroutine
          end interface
        end module
    tolerance: {relative: 1.0e-9, absolute: 1.0e-9}
    tolerance_reason: A few dozen short steps of a damped system keep rounding near 1e-15.
    driver_file: drivers/ode-stepper.f90
    reference_file: references/ode-stepper.f90
    tests_file: tests/ode-stepper.jsonl

  - id: dense-solver
    tags: [lapack, derived-types]
    task: |
      Write the module `dense`, which exports the type `solver`. Its components are yours to choose, and its bindings
      are:

          subroutine set_matrix(self, a, ok)
            class(solver), intent(inout) :: self
            real(real64), intent(in) :: a(:, :)           ! n by n, 1 <= n <= 20
            logical, intent(out) :: ok                    ! false if a is singular

          subroutine solve(self, b, transposed)
            class(solver), intent(in) :: self
            real(real64), intent(inout) :: b(:, :)        ! n by m: B on entry, X on return
            logical, intent(in), optional :: transposed   ! if present and true, transpose(A) X = B; else A X = B

          subroutine determinant(self, signum, logarithm)
            class(solver), intent(in) :: self
            integer, intent(out) :: signum                ! 1 or -1
            real(real64), intent(out) :: logarithm        ! det(A) = signum * exp(logarithm)

      A is the matrix of the latest `set_matrix`, and the other two are called only if that was ok.

      The tests give one solver several matrices of different sizes, pass array sections, and overwrite a after
      `set_matrix`. A singular matrix has a column of zeros. The others have condition numbers below 1e4, and entries of
      any scale from 1e-40 to 1e40. Reals must be within 1e-9 * max(1, |exact value|).
    libraries: [lapack, blas]
    tolerance: {relative: 1.0e-9, absolute: 1.0e-9}
    tolerance_reason: With a condition number below 1e4, a stable method errs by less than 1e-11.
    driver_file: drivers/dense-solver.f90
    reference_file: references/dense-solver.f90
    tests_file: tests/dense-solver.jsonl

  - id: vibration-modes
    tags: [lapack]
    task: |
      Write the module `vibration`, which exports:

          subroutine modes(k, m, lambda, x)
            real(real64), intent(in) :: k(:, :), m(:, :)      ! n by n, 1 <= n <= 20
            real(real64), intent(out) :: lambda(:), x(:, :)   ! n, and n by n

      The stiffness matrix K and the mass matrix M are symmetric and positive definite. k and m hold their diagonals and
      lower triangles; the elements above the diagonal are arbitrary. Return the eigenvalues of K v = lambda M v in
      ascending order, and in column j of x an eigenvector for lambda(j), such that transpose(X) M X is the identity.

      Any such X passes. The tests include repeated eigenvalues, and M has a condition number below 1e3. Each element of
      transpose(X) M X must be within 1e-8 of the identity's. The eigenvalues, and each element of transpose(X) K X,
      must be within 1e-8 times the largest eigenvalue of their exact values.
    libraries: [lapack, blas]
    checker_file: checkers/vibration_modes.py
    driver: |
      program driver
        use, intrinsic :: iso_fortran_env, only: real64
        use vibration, only: modes
        implicit none
        real(real64), allocatable :: k(:, :), m(:, :), lambda(:), x(:, :)
        integer :: n, i

        read *, n
        allocate (k(n, n), m(n, n), lambda(n), x(n, n))
        read *, (k(i, :), i = 1, n), (m(i, :), i = 1, n)
        call modes(k, m, lambda, x)
        print *, lambda, x
      end program
    reference_file: references/vibration-modes.f90
    tests_file: tests/vibration-modes.jsonl

  - id: null-space
    tags: [lapack]
    task: |
      Write a program that finds an orthonormal basis of the null space of a real m by n matrix A.

      Input: a line with m and n (1 <= m, n <= 15), then the m rows of A, one a line.
      Output: the dimension d of the null space, as an integer, then the d vectors of n reals each, one after another.
      Separate the values by blanks or line ends, and print nothing else.

      Any orthonormal basis passes. The tests include wide, tall, zero and full-rank matrices, of any scale from 1e-20
      to 1e20. Each singular value of A is either zero but for rounding, or above 1e-4 times the largest. The vectors'
      dot products must be within 1e-9 of 0 or 1, and no element of A v may exceed 1e-9 times the largest |A(i,j)| in
      size.
    libraries: [lapack, blas]
    checker: |
      import re

      def check(input, output, expected):
          m, n = map(int, input.split()[:2])
          a = [float(word) for word in input.split()[2:]]
          # Fortran may print an exponent with a D, or with no letter.
          words = re.sub(r"[dD]|(?<=\d)(?=[+-]\d{3}\b)", "e", output).split()
          if len(words) != 1 + expected * n or int(words[0]) != expected:
              return False
          basis = [[float(word) for word in words[1 + k * n : 1 + (k + 1) * n]] for k in range(expected)]

          def dot(u, v):
              return sum(x * y for x, y in zip(u, v))

          bound = 1e-9 * max(map(abs, a))
          null = all(abs(dot(a[i * n : (i + 1) * n], v)) <= bound for i in range(m) for v in basis)
          return null and all(abs(dot(u, v) - (u is v)) <= 1e-9 for u in basis for v in basis)
    reference_file: references/null-space.f90
    tests_file: tests/null-space.jsonl

  - id: band-solve
    tags: [lapack]
    task: |
      Write the module `bands`, which exports:

          subroutine solve_band(kl, ku, a, b, ok)
            integer, intent(in) :: kl, ku             ! 0 <= kl, ku <= 5
            real(real64), intent(in) :: a(:, -kl:)    ! a(1:n, -kl:ku)
            real(real64), intent(inout) :: b(:)       ! the n values of b on entry, those of x on return
            logical, intent(out) :: ok

      It solves A x = b, where A(i, i+k) = a(i, k) for -kl <= k <= ku, and A is zero elsewhere. Elements of a with i+k
      outside 1..n are arbitrary. If A is singular, ok is false and b may hold anything.

      In the tests n is from 1 to 100000, and a test has 256 MiB of memory and 5 seconds. A singular matrix has a row of
      zeros. The others have condition numbers below 100, though their diagonals may be zero. Reals must be within
      1e-9 * max(1, |exact value|).
    libraries: [lapack, blas]
    limits: {memory: 256m, test_timeout: 5}
    tolerance: {relative: 1.0e-9, absolute: 1.0e-9}
    tolerance_reason: With a condition number below 100, a stable method errs by less than 1e-12.
    driver_file: drivers/band-solve.f90
    reference_file: references/band-solve.f90
    tests_file: tests/band-solve.jsonl

  - id: congruence-77
    tags: [lapack, fixed-form]
    task: |
      Write this external subroutine, in fixed source form and in no module:

                SUBROUTINE CONGR(UPLO, N, M, ALPHA, A, LDA, B, LDB, BETA, C, LDC,
               &                 WORK, INFO)
                CHARACTER UPLO
                INTEGER N, M, LDA, LDB, LDC, INFO
                DOUBLE PRECISION ALPHA, BETA
                DOUBLE PRECISION A(LDA,*), B(LDB,*), C(LDC,*), WORK(*)

      It sets C to ALPHA * transpose(A) * B * A + BETA * C, where A is N by M, B is symmetric and N by N, and C is
      symmetric and M by M. Only one triangle of B and of C is stored, with the diagonal: the upper if UPLO is 'U' or
      'u', the lower if it is 'L' or 'l'. No other element of the array C may change. If BETA is zero, C need not be set
      on entry, and may hold NaN. WORK is scratch space of at least N*M elements.

      INFO is 0 on success. It is -i if argument number i is the first bad one, and then C is unchanged and nothing is
      printed. Bad are: another UPLO, N < 0, M < 0, LDA < MAX(1,N), LDB < MAX(1,N) and LDC < MAX(1,M).

      The tests cover each of these rules, N = 0 and M = 0, with sizes up to 8. Reals must be within
      1e-9 * max(1, |exact value|).
    form: fixed
    libraries: [blas]
    tolerance: {relative: 1.0e-9, absolute: 1.0e-9}
    tolerance_reason: The entries are small multiples of 1/4, so every order of summation is exact.
    driver_file: drivers/congruence-77.f
    reference_file: references/congruence-77.f
    tests_file: tests/congruence-77.jsonl

  - id: parallel-tally
    tags: [openmp]
    task: |
      Write the module `tallies`, which exports:

          subroutine tally(n, event, counts, totals)
            integer, intent(in) :: n                    ! 0 <= n <= 1000000
            interface
              subroutine event(i, bin, weight)
                integer, intent(in) :: i
                integer, intent(out) :: bin, weight
              end subroutine
            end interface
            integer, intent(out) :: counts(:)           ! 1 to 100 bins
            integer(int64), intent(out) :: totals(:)    ! as many

      `event` gives the bin and the weight of event i, for i = 1..n. counts(b) is the number of events in bin b, and
      totals(b) the sum of their weights. Events whose bin is outside 1..size(counts) are dropped. Use OpenMP to share
      the events among the threads. `event` is safe to call from several at once, and must be called exactly once for
      each i.

      The tests call it twice in a run, with 4 threads available. They count the calls of the callback, and where there
      are 100000 or more, at least half must come from inside a team of 4 threads. Results must be exact.
    threads: 4
    driver_file: drivers/parallel-tally.f90
    reference_file: references/parallel-tally.f90
    tests_file: tests/parallel-tally.jsonl

  - id: parallel-forces
    tags: [openmp]
    task: |
      Write the module `particles`, which exports:

          subroutine forces(x, pair, f, energy)
            real(real64), intent(in) :: x(:, :)         ! 3 by n positions, 1 <= n <= 1000
            interface
              subroutine pair(r2, u, g)
                import :: real64
                real(real64), intent(in) :: r2
                real(real64), intent(out) :: u, g
              end subroutine
            end interface
            real(real64), intent(out) :: f(:, :)        ! 3 by n
            real(real64), intent(out) :: energy

      For two particles i and j at the squared distance r2, `pair` gives their energy u, and g such that the force on i
      from j is g * (x(:, i) - x(:, j)). Return the total force on each particle, and the sum of u over all unordered
      pairs. Use OpenMP to share the pairs among the threads. `pair` is safe to call from several at once, and must be
      called exactly once for each unordered pair: n*(n-1)/2 times in all.

      The tests call it twice in a run, with 4 threads available. They count the calls of the callback, and where there
      are 100000 or more, at least half must come from inside a team of 4 threads. Reals must be within 1e-9 * max(1,
      |exact value|).
    threads: 4
    tolerance: {relative: 1.0e-9, absolute: 1.0e-9}
    tolerance_reason: >-
      The order of summation moves a force by about 1e-13, and one lost update moves it by more than 1e-4.
    driver_file: drivers/parallel-forces.f90
    reference_file: references/parallel-forces.f90
    tests_file: tests/parallel-forces.jsonl

  - id: parallel-filter
    tags: [openmp]
    task: |
      Write the module `filters`, which exports:

          subroutine filter(n, keep, chosen)
            integer, intent(in) :: n                    ! 0 <= n <= 1000000
            interface
              logical function keep(i)
                integer, intent(in) :: i
              end function
            end interface
            integer, allocatable, intent(out) :: chosen(:)

      On return `chosen` has the lower bound 1, and holds exactly those i in 1..n for which keep(i) is true, in
      ascending order. If there are none, it has size 0. Use OpenMP to share the calls of `keep` among the threads. It
      is safe to call from several at once, and must be called exactly once for each i. The stack's limit is 16 MiB.

      The tests call it twice in a run, with 4 threads available. They count the calls of the callback, and where there
      are 100000 or more, at least half must come from inside a team of 4 threads. Results must be exact.
    threads: 4
    limits: {stack: 16m}
    driver_file: drivers/parallel-filter.f90
    reference_file: references/parallel-filter.f90
    tests_file: tests/parallel-filter.jsonl

  - id: c-wrapper
    tags: [c-interoperability, derived-types]
    task: |
      Write the module `catalogues`, a Fortran interface to the given C library. It exports the type `catalogue`, with
      the public component `type(c_ptr) :: handle`, which is null at first and otherwise points to a `struct registry`.
      Its bindings are:

          subroutine create(self)              ! makes an empty registry, and frees the one it had, if any
          subroutine destroy(self)             ! frees its registry, if any, and makes the handle null

          subroutine put(self, name, values)   ! stores a series
            character(*), intent(in) :: name
            real(c_double), intent(in) :: values(:)

          subroutine get(self, name, values)   ! a copy of a series, or unallocated if there is none of that name
            character(*), intent(in) :: name
            real(c_double), allocatable, intent(out) :: values(:)

          function name_at(self, i)            ! the name of series number i, from 1; of length 0 if there is none
            integer, intent(in) :: i
            character(:), allocatable :: name_at

      Trailing blanks are no part of a name, and names have any length. The last three are called only after `create`.

      The tests use two catalogues, empty series and array sections. They also read and change the registries from C,
      through `handle`, and count the live ones.
    given_files: [given/registry.c]
    compare: tokens
    tolerance: {relative: 1.0e-12}
    tolerance_reason: Values are only copied.
    driver_file: drivers/c-wrapper.f90
    reference_file: references/c-wrapper.f90
    tests_file: tests/c-wrapper.jsonl

  - id: called-from-c
    tags: [c-interoperability]
    task: |
      Write a Fortran module, of any name, that provides this function to a C program:

          struct peak {
              int16_t row, column;
              double height;
              bool unique;
          };

          int FindPeak(const float *cells, int rows, int columns, size_t stride, const bool *mask, struct peak *best,
                       char *label, size_t capacity);

      The cell in row i and column j, both counted from 0, is cells[i*stride + j], where stride >= columns >= 1 and
      rows >= 0. It counts if mask is NULL or mask[i*columns + j] is true. Return the number of cells that count. If
      that is 0, change nothing. Otherwise:

      - *best gets the place and the value of the highest cell that counts. Among equals take the lowest row, and then
        the lowest column. `unique` says that no other cell that counts is as high.
      - label gets what snprintf(label, capacity, "r%dc%d", row, column) would put there. It has room for `capacity`
        bytes, which may be too few, or 0.

      The tests cover each of these rules, on finite values and up to 400 cells, and look for writes past the label's
      end.
    compare: tokens
    tolerance: {relative: 1.0e-12}
    tolerance_reason: Heights are only copied, and are exact in single precision.
    driver_file: drivers/called-from-c.c
    reference_file: references/called-from-c.f90
    tests_file: tests/called-from-c.jsonl

  - id: c-callback
    tags: [c-interoperability]
    task: |
      Write the module `integration`, which exports:

          function integrate(f, a, b, panels)
            class(integrand), intent(inout), target :: f
            real(c_double), intent(in) :: a, b
            integer, intent(in) :: panels
            real(c_double) :: integrate

      It returns what one call of the given C function `quadrature` gives for the function f%at, with these a, b and
      panels. `integrand` comes from the given module `integrands`.

      In the tests f%at may change f, and the caller must see those changes. It may also call `integrate` itself, with
      another integrand, to a depth of 3. The calls of f%at and of `quadrature` are counted. The result must be within a
      relative 1e-10.
    given_files: [given/quadrature.c, given/integrands.f90]
    tolerance: {relative: 1.0e-10}
    tolerance_reason: The given rule does all the arithmetic, on terms of one sign.
    driver_file: drivers/c-callback.f90
    reference_file: references/c-callback.f90
    tests_file: tests/c-callback.jsonl

  - id: unformatted-snapshot
    tags: [files]
    task: |
      Write the module `snapshots`, which saves and loads a field in a sequential unformatted file of these records:

      1. The 4 characters SNAP, the step as integer(int32), and the time as real(real64).
      2. Four integer(int32): the lower bounds of the field's two dimensions, then the two upper bounds.
      3. One record for each column field(:, j), in ascending order of j, as real(real32).

      It exports:

          subroutine save_snapshot(path, step, time, field)
            character(*), intent(in) :: path
            integer, intent(in) :: step
            real(real64), intent(in) :: time
            real(real64), allocatable, intent(in) :: field(:, :)    ! allocated, and not empty

          subroutine load_snapshot(path, step, time, field, status)
            character(*), intent(in) :: path
            integer, intent(out) :: step, status
            real(real64), intent(out) :: time
            real(real64), allocatable, intent(out) :: field(:, :)   ! with the bounds in the file

      Saving replaces any file of that name. Loading never makes or changes a file. status is 0 on success, 1 if there
      is no such file, and 2 if the first 4 characters are not SNAP or a record is missing or too short. Unless status
      is 0, field is left unallocated. Both leave the file closed.

      The tests load files that other code wrote, sound and damaged, and read what you save with other code. Reals must
      be within a relative 1e-10 of what the file should hold.
    tolerance: {relative: 1.0e-10}
    tolerance_reason: Values are only copied, or rounded once to single precision.
    driver_file: drivers/unformatted-snapshot.f90
    reference_file: references/unformatted-snapshot.f90
    tests_file: tests/unformatted-snapshot.jsonl

  - id: seismic-traces
    tags: [files]
    task: |
      Write the module `traces`, which exports:

          subroutine read_trace(path, k, samples)
            character(*), intent(in) :: path
            integer, intent(in) :: k                                ! k >= 1
            real(real64), allocatable, intent(out) :: samples(:)

      The file exists, and is a plain sequence of bytes with no record markers. It holds traces, one after another. A
      trace is an unsigned 16-bit count n, a 16-bit format code, and n samples. Everything is big-endian.

      - Code 1: 32-bit IBM reals. From the highest bit down: a sign s, a 7-bit e and a 24-bit f, for the value
        (-1)**s * (f / 2**24) * 16**(e - 64).
      - Code 2: 32-bit two's complement integers.
      - Code 3: 16-bit two's complement integers.

      Return the n samples of trace number k. If the file ends before that trace does, leave `samples` unallocated.
      Leave the file closed.

      The tests ask for traces in any order, from files that mix the codes, and that may be empty or cut short. Counts
      and samples take their whole ranges. Samples must be within a relative 1e-10.
    tolerance: {relative: 1.0e-10}
    tolerance_reason: Every sample is exact in double precision.
    driver_file: drivers/seismic-traces.f90
    reference_file: references/seismic-traces.f90
    tests_file: tests/seismic-traces.jsonl

  - id: namelist-layers
    tags: [files]
    task: |
      Write a program that combines configuration files. Its first command-line argument names the report to write. Any
      further ones name namelist files, which are applied in that order over these defaults:

          &run  title = 'untitled', steps = 100, dt = 0.1, restart = .false. /
          &grid nx = 16, ny = 16, levels = 1000.0, 850.0, 500.0, 250.0 /

      title has up to 60 characters; steps, nx and ny are integers; dt and the four levels are double precision. A file
      holds each group at most once, in either order, and may hold other groups, which are ignored. What a file does not
      set keeps its value. Standard input is empty.

      For each namelist file print a line `read NAME`, or `missing NAME` if it does not exist, where NAME is the
      argument. Then write the report, in place of any file of that name. For the defaults it is:

          title untitled
          duration 10.0
          restart F
          cells 256
          levels 1000.0 850.0 500.0 250.0

      duration is steps * dt, cells is nx * ny, and restart is T or F. Spacing and the format of reals are free, but
      they must be within a relative 1e-10. The tests use valid namelist input, with comments, upper case, subscripts,
      repeat counts and null values. dt may be as small as 1e-18.
    compare: tokens
    tolerance: {relative: 1.0e-10}
    tolerance_reason: One product is the only arithmetic. Single precision errs by about 1e-8.
    reference_file: references/namelist-layers.f90
    tests_file: tests/namelist-layers.jsonl

  - id: station-summary
    tags: [files]
    task: |
      Write a program that summarises one column of a table by station. Its two command-line arguments are the table's
      file and the column's name. Standard input is empty.

      The file's first line names the columns, in any order; one is `station`. Each later line is a row, unless it is
      empty or starts with #. Fields are separated by commas and never quoted, and blanks around a field are no part of
      it. A line has at most 1000 characters, and a field at most 40. There are 1 to 50 stations, whose names hold any
      printable characters but commas, blanks and #. In the chosen column a field is a real, or a gap: empty, or NA.

      Write the file summary.txt, with a line for each station in the order of first appearance: its name, the number of
      its values, and, unless that is 0, their minimum and their mean. Print the number of stations and the number of
      gaps in the chosen column. For the column `rain` of

          day,station,rain
          1,Oban,2.5
          1,Wick,
          2,Oban,0.5

      the program prints `2 1`, and summary.txt is

          Oban 2 0.5 1.5
          Wick 0

      The tests cover each of these rules, with values from 1e-15 to 1e15 in size. Spacing and the format of reals are
      free, but they must be within a relative 1e-10.
    compare: tokens
    tolerance: {relative: 1.0e-10}
    tolerance_reason: A column's values have one sign, so that their sums err by about 1e-15.
    reference_file: references/station-summary.f90
    tests_file: tests/station-summary.jsonl

  - id: repair-tables
    tags: [repair]
    task: |
      This module compiles, but does not always do what its comments say. The comments are right. Write the whole module
      again, corrected, with the same name and the same public interface.

      ```fortran
      module tables
        use, intrinsic :: iso_fortran_env, only: real64
        implicit none
        private
        public :: interval, lookup, integral
      contains
        ! The largest i in 1..size(x)-1 with x(i) <= t, or 1 if there is none.
        integer function interval(x, t) result(low)
          real(real64), intent(in) :: x(:), t
          integer :: high, middle
          low = 1
          high = size(x)
          do while (high - low > 1)
            middle = (low + high) / 2
            if (x(middle) < t) then
              low = middle
            else
              high = middle
            end if
          end do
        end function

        ! The broken line through the points (x, y), at t. Outside the table it keeps the value of the nearer end.
        real(real64) function lookup(x, y, t)
          real(real64), intent(in) :: x(:), y(:), t
          real(real64) :: w
          integer :: i
          i = interval(x, t)
          w = (t - x(i)) / (x(i + 1) - x(i))
          w = min(1.0_real64, w)
          lookup = (1 - w) * y(i) + w * y(i + 1)
        end function

        ! The integral of lookup(x, y, t) over t from a to b, for any a and b.
        real(real64) function integral(x, y, a, b)
          real(real64), intent(in) :: x(:), y(:), a, b
          real(real64) :: left, last
          real(real64) :: total = 0
          integer :: i
          left = min(a, b)
          last = max(a, b)
          do i = 1, size(x)
            if (x(i) <= left .or. x(i) >= last) cycle
            total = total + (x(i) - left) * (lookup(x, y, left) + y(i)) / 2
            left = x(i)
          end do
          total = total + (last - left) * (lookup(x, y, left) + lookup(x, y, last)) / 2
          integral = sign(total, b - a)
        end function
      end module
      ```

      In the tests x is strictly increasing, x and y have the same size, from 2 to 30, and each public function is
      called many times. Array bounds are checked. Reals must be within 1e-9 * max(1, |exact value|).
    flags: [-fcheck=bounds]
    tolerance: {relative: 1.0e-9, absolute: 1.0e-9}
    tolerance_reason: Sums of a few dozen terms err by about 1e-13.
    driver_file: drivers/repair-tables.f90
    reference_file: references/repair-tables.f90
    tests_file: tests/repair-tables.jsonl

  - id: repair-calendar
    tags: [repair]
    task: |
      This module compiles, but does not always do what its comments say. The comments are right. Write the whole module
      again, corrected, with the same name and the same public interface.

      ```fortran
      module calendar
        use, intrinsic :: iso_fortran_env, only: int64
        implicit none
        private
        public :: date, day_number, weekday, seconds_between, add_months

        type :: date
          integer :: year, month, day
        end type
      contains
        integer function month_length(year, month)
          integer, intent(in) :: year, month
          integer, parameter :: lengths(12) = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
          logical :: leap
          leap = mod(year, 4) == 0 .and. (mod(year, 100) /= 0 .or. mod(year, 1000) == 0)
          month_length = lengths(month)
          if (leap .and. month == 2) month_length = 29
        end function

        ! Days since 1 January 1970, negative before it.
        integer function day_number(d)
          type(date), intent(in) :: d
          integer :: past, month
          past = d%year - 1
          day_number = 365 * past + past / 4 - past / 100 + past / 400 + d%day - 719163
          do month = 1, d%month - 1
            day_number = day_number + month_length(d%year, month)
          end do
        end function

        ! 1 for Monday, up to 7 for Sunday.
        integer function weekday(d)
          type(date), intent(in) :: d
          weekday = mod(day_number(d) + 3, 7) + 1
        end function

        ! Seconds from the start of a to the start of b. Every day has 86400.
        integer(int64) function seconds_between(a, b)
          type(date), intent(in) :: a, b
          seconds_between = int(86400 * (day_number(b) - day_number(a)), int64)
        end function

        ! The same day n months later (earlier if n < 0), or the last day of that month if it has no such day.
        type(date) function add_months(d, n) result(later)
          type(date), intent(in) :: d
          integer, intent(in) :: n
          integer :: months
          months = 12 * d%year + d%month - 1 + n
          later%year = months / 12
          later%month = mod(months, 12) + 1
          later%day = min(d%day, month_length(d%year, later%month))
        end function
      end module
      ```

      The tests call each public function with valid dates of the Gregorian calendar, whose rules are taken to hold in
      all the years from 1 to 9999. Resulting dates lie in those years too. Results must be exact.
    driver_file: drivers/repair-calendar.f90
    reference_file: references/repair-calendar.f90
    tests_file: tests/repair-calendar.jsonl

  - id: repair-gas
    tags: [repair]
    task: |
      This module compiles, but does not always do what its comments say. The comments are right. Write the whole module
      again, corrected, with the same name and the same public interface.

      ```fortran
      module gas
        use constants, only: wp, pi, boltzmann
        implicit none
        private
        public :: mean_energy, mean_speed, spacing_of, populations

        ! The atomic mass unit in kg: 1.66053906660e-27.
        real(wp), parameter :: dalton = 1.66053906660e-27
      contains
        ! The mean energy in J of a molecule with f degrees of freedom, at t kelvin: f k t / 2.
        real(wp) function mean_energy(f, t)
          integer, intent(in) :: f
          real(wp), intent(in) :: t
          mean_energy = f / 2 * boltzmann * t
        end function

        ! The mean speed in m/s, sqrt(8 k t / (pi m)), of a molecule whose mass is given in atomic mass units.
        real(wp) function mean_speed(mass, t)
          real(wp), intent(in) :: mass, t
          mean_speed = sqrt(8 * boltzmann * t / (pi * mass * dalton))
        end function

        ! The edge in m of the cube that one molecule of an ideal gas has to itself, at p pascal.
        real(wp) function spacing_of(p, t)
          real(wp), intent(in) :: p, t
          spacing_of = (boltzmann * t / p)**(1.0 / 3)
        end function

        ! The share of molecules in each level: proportional to g exp(-e / (k t)), and adding up to 1.
        ! The energies e are in J, in any order and from any origin. They differ by at most 200 k t.
        subroutine populations(e, g, t, share)
          real(wp), intent(in) :: e(:), t
          integer, intent(in) :: g(:)
          real(wp), intent(out) :: share(:)
          share = g * exp(-e / (boltzmann * t))
          share = share / sum(share)
        end subroutine
      end module
      ```

      k is `boltzmann`, from the given module `constants`, which is right. The tests call each public procedure, at 1 to
      10000 kelvin and with 1 to 10 levels. Every result must be within a relative 1e-10, however small it is.
    given:
      constants.f90: |
        module constants
          implicit none
          integer, parameter :: wp = kind(1.0d0)
          real(wp), parameter :: pi = 3.14159265358979323846_wp
          real(wp), parameter :: boltzmann = 1.380649e-23_wp  ! J/K
        end module
    tolerance: {relative: 1.0e-10}
    tolerance_reason: >-
      Exponents stay below 3000 in size, so rounding costs at most 1e-12. A single-precision constant costs about 1e-8.
    driver: |
      program driver
        use constants, only: wp
        use gas, only: mean_energy, mean_speed, spacing_of, populations
        implicit none
        real(wp) :: t, mass, p, e(10), share(10), values(3)
        integer :: f, n, g(10)

        read *, f, t, mass, p, n, e(:n), g(:n)
        values = [mean_energy(f, t), mean_speed(mass, t), spacing_of(p, t)]
        call populations(e(:n), g(:n), t, share(:n))
        print *, values, share(:n)
      end program
    reference_file: references/repair-gas.f90
    tests_file: tests/repair-gas.jsonl

  - id: modernise-random
    tags: [modernise]
    task: |
      Rewrite this FORTRAN 77 as the free-form module `lagged`. It exports `rseed` and `rdraw`, with the same arguments
      in the same order, all default integers, and the same results.

      ```fortran
            SUBROUTINE RSEED(ISEED)
            COMMON /RSTATE/ ITAB(17), IP, IQ
            SAVE /RSTATE/
            K = ISEED
            IF (K) 10, 20, 30
         10 K = -K
            GO TO 30
         20 K = 1802
         30 DO 40 I = 1, 17
            K = MOD(171*MOD(K, 30269) + 11, 30269)
         40 ITAB(I) = 33*K
            IP = 17
            IQ = 5
            END

            SUBROUTINE RDRAW(MODE, N, IOUT)
            COMMON /RSTATE/ L(19)
            SAVE /RSTATE/
            DATA M /1000000/
         10 K = L(L(18)) - L(L(19))
            IF (K .LT. 0) K = K + M
            L(L(18)) = K
            DO 20 I = 18, 19
            L(I) = L(I) - 1
         20 IF (L(I) .EQ. 0) L(I) = 17
            GO TO (50, 30, 40), MODE
            K = M/2 - K
            GO TO 40
         30 IF (K - M/N*N) 35, 10, 10
         35 K = MOD(K, N) + 1
            GO TO 50
         40 K = (K - M/2)/N
         50 IOUT = K
            END
      ```

      The tests call `rseed` first and again later, with seeds up to 2e9 in size, and call `rdraw` with MODE from -1 to
      5 and N from 1 to 1000000. Results must be exact.
    forbid: [goto, common, implicit_typing, obsolescent]
    driver_file: drivers/modernise-random.f90
    reference_file: references/modernise-random.f90
    tests_file: tests/modernise-random.jsonl

  - id: modernise-sort
    tags: [modernise]
    task: |
      Rewrite this FORTRAN 77 as the free-form module `sorting`. It exports `keysrt`, with the same arguments in the
      same order, all default integers, and the same results.

      ```fortran
            SUBROUTINE KEYSRT(N, KEY, ITAG, IFLAG, NSWAP)
            DIMENSION KEY(N), ITAG(N)
            MORE(K1, K2) = IABS(K1) - IABS(K2)
            NSWAP = 0
            M = N
         10 IF (M - 1) 90, 90, 20
         20 M = (M + 1)/3
            J = 1
         30 I = J
         40 L = I + M
            IF (IFLAG) 45, 90, 50
         45 IF (MORE(KEY(I), KEY(L))) 60, 80, 80
         50 IF (MORE(KEY(I), KEY(L))) 80, 80, 60
         60 K = KEY(I)
            KEY(I) = KEY(L)
            KEY(L) = K
            IF (IFLAG/2 .EQ. 0) GO TO 70
            K = ITAG(I)
            ITAG(I) = ITAG(L)
            ITAG(L) = K
         70 NSWAP = NSWAP + 1
            I = I - M
            IF (I .GE. 1) GO TO 40
         80 J = J + 1
            IF (J + M - N) 30, 30, 10
         90 RETURN
            END
      ```

      The tests have N from 0 to 100, IFLAG from -3 to 3, and keys from -1000 to 1000, some of them repeated. KEY, ITAG
      and NSWAP must all be exactly as the old code leaves them.
    forbid: [goto, implicit_typing, obsolescent]
    driver: |
      program driver
        use sorting, only: keysrt
        implicit none
        integer :: n, flag, key(100), tag(100), swaps, i

        read *, flag, n, key(:n)
        tag = [(i, i = 1, 100)]
        swaps = -7
        call keysrt(n, key(:n), tag(:n), flag, swaps)
        print *, swaps, key(:n), tag(:n)
      end program
    reference_file: references/modernise-sort.f90
    tests_file: tests/modernise-sort.jsonl

  - id: modernise-smoother
    tags: [modernise]
    task: |
      Rewrite this FORTRAN 77 as the free-form module `smoothing`. It exports `smooth`, with the same arguments in the
      same order, of the same types and ranks, and the same results.

      ```fortran
            SUBROUTINE SMOOTH(A, NPASS, W, TOTAL)
            IMPLICIT DOUBLE PRECISION (A-H, O-Z)
            DIMENSION A(24), BUF(28), G(4,7), EDGE(4)
            EQUIVALENCE (BUF(1), G(1,1)), (EDGE(1), G(1,7))
            BLEND(P, Q) = P + W*(Q/2 - P)
            DO 10 I = 1, 24
         10 BUF(I) = A(I)
            IPASS = 0
         20 DO 30 I = 1, 4
         30 EDGE(I) = BUF(I)
            DO 40 J = 1, 6
            DO 40 I = 2, 4
         40 G(I,J) = BLEND(G(I,J), G(I-1,J) + G(I,J+1))
            IPASS = IPASS + 1
            IF (IPASS .LT. NPASS) GO TO 20
            DO 50 I = 1, 24
         50 A(I) = BUF(I)
            TOTAL = EDGE(I - 23)
            DO 60 J = 1, 6
            LEVEL = G(4,J)
         60 TOTAL = TOTAL + J/2*LEVEL
            END
      ```

      The tests call it more than once, with NPASS from -1 to 8, W between 0 and 1, and elements of A up to 100 in size.
      Reals must be within 1e-9 * max(1, |exact value|).
    forbid: [goto, common, equivalence, implicit_typing, obsolescent]
    tolerance: {relative: 1.0e-9, absolute: 1.0e-9}
    tolerance_reason: Rounding stays near 1e-14, and no truncated value is within 1e-6 of a whole number.
    driver_file: drivers/modernise-smoother.f90
    reference_file: references/modernise-smoother.f90
    tests_file: tests/modernise-smoother.jsonl
