# The tasks are model-written. The files in tests/ come from `python -m benchmarks.generators.native`.
name: fortran-native
description: >-
  Model-written tasks of the work that Fortran is used for: linear algebra, quadrature, ODEs, stencils, FFT, sparse
  matrices, careful sums, array layout, derived types, formatted input and output, and FORTRAN 77 code.
language: fortran
scoring: strict
tasks:
  - id: tridiagonal-solve
    tags: [linear-algebra, easy]
    task: |
      Solve the tridiagonal system a(i)*x(i-1) + b(i)*x(i) + c(i)*x(i+1) = d(i), i = 1..n. The matrix is strictly
      diagonally dominant by rows, so no pivoting is needed.

      Input: a line with n (1 <= n <= 500), then n lines, line i with the four reals a(i) b(i) c(i) d(i). a(1) and c(n)
      are always 0.
      Output: x(1), ..., x(n).

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      Diagonal dominance keeps the error of any elimination near 1e-15, while single precision errs by about 1e-7.
    examples:
      - input: |
          3
          0 4 1 6
          2 5 -1 9
          1 3 0 10
        output: [1.01724137931, 1.93103448276, 2.68965517241]
    reference_file: references/tridiagonal-solve.f90
    tests_file: tests/tridiagonal-solve.jsonl

  - id: dense-solve
    tags: [linear-algebra, medium]
    task: |
      Solve A X = B, where A is a real n by n matrix and B has m columns. The 2-norm condition number of A is at most
      1e4, but entries on its diagonal may be zero or tiny. LAPACK and BLAS are not available.

      Input: a line with n and m (1 <= n <= 40, 1 <= m <= 5), then the n rows of A, then the n rows of B, one row a line.
      Output: X, row by row.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      With a condition number of at most 1e4, elimination with pivoting errs by less than 1e-11. Without pivoting, the
      tiny pivots cost every digit.
    examples:
      - input: |
          3 2
          0 2 1
          1 1 0
          3 0 1
          7 1
          3 0
          6 2
        output: [1.0, 0.2, 2.0, -0.2, 3.0, 1.4]
    reference_file: references/dense-solve.f90
    tests_file: tests/dense-solve.jsonl

  - id: packed-cholesky
    tags: [linear-algebra, medium]
    task: |
      A symmetric n by n matrix A is given in packed storage: its lower triangle, column by column, that is A(1,1),
      A(2,1), ..., A(n,1), A(2,2), A(3,2), ..., A(n,n). Find the lower triangular L with a positive diagonal such that
      A = L * transpose(L), or report that A is not positive definite. No pivot (a value whose square root would become
      a diagonal entry of L) is closer to zero than 0.01.

      Input: a line with n (1 <= n <= 30), then a line with the n*(n+1)/2 reals.
      Output: if A is positive definite, the integer 0 and then L in the same packed storage. Otherwise only the smallest
      integer k for which the leading k by k block of A is not positive definite.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The factor is unique and the matrices are well conditioned, so the orders of computing it agree to about 1e-14.
    examples:
      - input: |
          3
          4 2 -2 10 2 7
        output: [0, 2.0, 1.0, -1.0, 3.0, 1.0, 2.2360679775]
      - input: |
          3
          1 2 0 1 0 5
        output: [2]
    reference_file: references/packed-cholesky.f90
    tests_file: tests/packed-cholesky.jsonl

  - id: banded-solve
    tags: [linear-algebra, hard]
    task: |
      Solve A x = b, where the real n by n matrix A has kl diagonals below the main one and ku above it, and is zero
      elsewhere. A is given in band storage: an array AB with kl+ku+1 rows and n columns, where AB(ku+1+i-j, j) = A(i,j).
      Elements of AB that stand for no element of A (i < 1 or i > n) hold arbitrary numbers, which must be ignored. The
      2-norm condition number of A is at most 1e4, but entries on its diagonal may be zero or tiny. LAPACK and BLAS are
      not available.

      Input: a line with n, kl and ku (1 <= n <= 300; 0 <= kl, ku <= min(5, n-1)), then n lines, line j with the kl+ku+1
      reals of column j of AB, then a line with the n reals of b.
      Output: x(1), ..., x(n).

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      With a condition number of at most 1e4, elimination with pivoting errs by less than 1e-11. Without pivoting or
      room for fill-in, no digit is right.
    examples:
      - input: |
          4 1 2
          99 99 0 2
          99 3 1 1
          1 -1 0 4
          2 5 1 99
          9 9 22 15
        output: [0.852459016393, 2.08196721311, 2.75409836066, 3.98360655738]
    reference_file: references/banded-solve.f90
    tests_file: tests/banded-solve.jsonl

  - id: least-squares
    tags: [linear-algebra, hard]
    task: |
      Find the x that minimises the 2-norm of A x - b, where the m by n matrix A has full column rank. The 2-norm
      condition number of A may be as large as 1e8, so the normal equations in double precision are not accurate enough.
      A backward stable method is. LAPACK and BLAS are not available.

      Input: a line with m and n (1 <= n <= 10, n <= m <= 60), then m lines, line i with the n entries of row i of A and
      then b(i). All are whole numbers below 1e9 in magnitude.
      Output: x(1), ..., x(n), then the 2-norm of A x - b.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-6 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-6
    tolerance_reason: >-
      On the ill-conditioned tests, whose residuals are small, an orthogonal factorisation errs by about 1e-9 and the
      normal equations in double precision by about 1e-3.
    examples:
      - input: |
          4 2
          1 0 1
          1 1 3
          1 2 4
          1 3 4
        output: [1.5, 1.0, 1.0]
    reference_file: references/least-squares.f90
    tests_file: tests/least-squares.jsonl

  - id: symmetric-eigenvalues
    tags: [linear-algebra, hard]
    task: |
      Find all eigenvalues of a real symmetric n by n matrix. They may be repeated, very close together, zero, or equal
      in magnitude and opposite in sign. LAPACK and BLAS are not available.

      Input: a line with n (1 <= n <= 30), then the n rows of the matrix, one a line. Entries are reals of magnitude at
      most 100.
      Output: the n eigenvalues in ascending order, each as often as its multiplicity.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      Eigenvalues of a symmetric matrix are perfectly conditioned: a converged method errs by about 1e-16 times the
      norm, which is below 3000.
    examples:
      - input: |
          3
          2 -1 0
          -1 2 -1
          0 -1 2
        output: [0.585786437627, 2.0, 3.41421356237]
    reference_file: references/symmetric-eigenvalues.f90
    tests_file: tests/symmetric-eigenvalues.jsonl

  - id: matrix-exponential
    tags: [linear-algebra, hard]
    task: |
      Compute exp(A) = I + A + A^2/2! + A^3/3! + ... for a real n by n matrix A. A need not be symmetric or
      diagonalisable. Its 1-norm may be as large as 200, so summing the series as it stands is not accurate enough. No
      entry of exp(A) exceeds 1000 in magnitude. LAPACK and BLAS are not available.

      Input: a line with n (1 <= n <= 10), then the n rows of A, one a line.
      Output: exp(A), row by row.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      Scaling and squaring errs by about 1e-12 on these matrices. An unscaled Taylor series loses every digit on some
      of large norm.
    examples:
      - input: |
          2
          1 2
          0 -1
        output: [2.71828182846, 2.35040238729, 0.0, 0.367879441171]
    reference_file: references/matrix-exponential.f90
    tests_file: tests/matrix-exponential.jsonl

  - id: simpson-rule
    tags: [quadrature, easy]
    task: |
      A function is sampled at n+1 equally spaced points from a to b: y(i) is its value at a + i*h, where i = 0..n and
      h = (b-a)/n. Estimate its integral from a to b. If n is even, use the composite Simpson rule,
      h/3 * (y(0) + 4*y(1) + 2*y(2) + 4*y(3) + ... + 4*y(n-1) + y(n)). If n is odd, use that rule on the first n-3
      intervals (there are none if n = 3), and add the three-eighths rule on the last three,
      3*h/8 * (y(n-3) + 3*y(n-2) + 3*y(n-1) + y(n)).

      Input: a line with the integer n (2 <= n <= 500) and the reals a and b (b may be less than a), then a line with
      the n+1 reals y(0), ..., y(n).
      Output: the estimate.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The rule fixes the result, and the order of adding at most 501 terms changes it by less than 1e-11.
    examples:
      - input: |
          5 0 2.5
          0 0.25 1 2.25 4 6.25
        output: [5.20833333333]
    reference_file: references/simpson-rule.f90
    tests_file: tests/simpson-rule.jsonl

  - id: gauss-legendre
    tags: [quadrature, medium]
    task: |
      Compute the n-point Gauss-Legendre rule on the interval [a, b]: the nodes x(i) and weights w(i) for which the sum
      of w(i)*p(x(i)) equals the integral of p from a to b for every polynomial p of degree below 2*n.

      Input: one line with the integer n (1 <= n <= 100) and the reals a and b (-100 <= a < b <= 100).
      Output: n lines, each with x(i) and w(i), in ascending order of x(i).

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      Newton's method and the eigenvalue method both give nodes and weights to about 1e-13.
    examples:
      - input: |
          3 0 2
        output: [0.225403330759, 0.555555555556, 1.0, 0.888888888889, 1.77459666924, 0.555555555556]
    reference_file: references/gauss-legendre.f90
    tests_file: tests/gauss-legendre.jsonl

  - id: singular-integral
    tags: [quadrature, hard]
    task: |
      Compute the integral of x^p * cos(w*x) over x from 0 to b, by any method. For negative p the integrand is infinite
      at 0, though the integral is finite, and for large w it oscillates quickly.

      Input: one line with the reals p, w and b (-0.95 <= p <= 2, 0 <= w <= 200, 0.01 <= b <= 5).
      Output: the integral.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      The method is free. One that treats the singularity and resolves the oscillation reaches 1e-12, and one that
      does not misses by far more than 1e-8.
    examples:
      - input: |
          -0.5 3 2
        output: [0.641507037118]
    reference_file: references/singular-integral.f90
    tests_file: tests/singular-integral.jsonl

  - id: cubic-spline
    tags: [interpolation, medium]
    task: |
      Let s be the natural cubic spline through n points (x(i), y(i)): a cubic between neighbouring knots, twice
      continuously differentiable, with a second derivative of zero at x(1) and x(n). Evaluate it and its first
      derivative at m places.

      Input: a line with n and m (2 <= n <= 100, 1 <= m <= 50); a line with the n reals x(i), ascending and at least 0.1
      apart, but not equally spaced; a line with the n reals y(i); a line with m reals t, in any order, all in
      [x(1), x(n)].
      Output: for each t in the order given, a line with s(t) and s'(t).

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      The spline is unique and its system is diagonally dominant. Knots as close as 0.1 magnify rounding in the
      derivative to about 1e-12.
    examples:
      - input: |
          3 2
          0 1 3
          0 2 1
          2 0.5
        output: [2.125, -0.708333333333, 1.15625, 2.10416666667]
    reference_file: references/cubic-spline.f90
    tests_file: tests/cubic-spline.jsonl

  - id: kepler-equation
    tags: [roots, easy]
    task: |
      Solve Kepler's equation E - e*sin(E) = M for E, in radians. It has exactly one real root, which is not to be
      reduced to any interval. The method must converge for eccentricities close to 1 as well.

      Input: a line with the number of cases n (1 <= n <= 100), then n lines, each with the reals e and M
      (0 <= e <= 0.999, -100 <= M <= 100).
      Output: E for each case.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The slope 1 - e*cos(E) is at least 0.001, so rounding moves the root by at most about 1e-13 of its size.
    examples:
      - input: |
          2
          0.5 1
          0.9 -7
        output: [1.49870113352, -7.8990847252]
    reference_file: references/kepler-equation.f90
    tests_file: tests/kepler-equation.jsonl

  - id: rk4-lorenz
    tags: [ode, easy]
    task: |
      Advance the Lorenz system x' = sigma*(y - x), y' = x*(rho - z) - y, z' = x*y - beta*z by n steps of size h with the
      classical fourth-order Runge-Kutta method (stages at 0, h/2, h/2 and h, with weights 1/6, 1/3, 1/3 and 1/6). The
      answer is the result of that scheme, not the exact solution.

      Input: a line with the reals sigma, rho and beta; a line with the starting x, y and z; a line with the real h and
      the integer n (0 < h <= 0.05, 0 <= n <= 2000, n*h <= 2).
      Output: x, y and z after n steps.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      The scheme fixes the result. The system is chaotic, but over at most 2 time units it magnifies rounding to no
      more than about 1e-12.
    examples:
      - input: |
          10 28 2.5
          1 1 1
          0.01 10
        output: [2.13280797516, 4.47009003698, 1.12849458589]
    reference_file: references/rk4-lorenz.f90
    tests_file: tests/rk4-lorenz.jsonl

  - id: verlet-bodies
    tags: [ode, medium]
    task: |
      Simulate n bodies in three dimensions under softened gravity. With d(i,j) = sqrt(|r(j) - r(i)|^2 + eps^2), the
      acceleration of body i is the sum over j /= i of m(j) * (r(j) - r(i)) / d(i,j)^3. One step of velocity Verlet does,
      for all bodies together: v = v + h/2*a; r = r + h*v; compute a at the new positions; v = v + h/2*a. The energy is
      the sum of m(i)*|v(i)|^2/2 over the bodies, less the sum of m(i)*m(j)/d(i,j) over the pairs i < j.

      Input: a line with the integers n and steps and the reals h and eps (1 <= n <= 20, 0 <= steps <= 100,
      0 < h <= 0.02, eps >= 0.2), then n lines, each with a body's mass (which may be 0), x, y, z, vx, vy and vz.
      Output: after the steps, a line for each body with x, y, z, vx, vy and vz, then the energy.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      The scheme fixes the result, and softening with a short run keeps the growth of rounding below 1e-11.
    examples:
      - input: |
          2 3 0.02 0.25
          1 0 0 0 0 0 0
          0.5 1 0 0 0 1 0.5
        output: [0.000821541489, 1.4609666e-05, 7.304833e-06, 0.027374342937, 0.000821744589, 0.000410872295, 0.998356917023,
            0.059970780667, 0.029985390334, -0.054748685874, 0.998356510821, 0.499178255411, -0.17257126021]
    reference_file: references/verlet-bodies.f90
    tests_file: tests/verlet-bodies.jsonl

  - id: stiff-kinetics
    tags: [ode, medium]
    task: |
      Robertson's stiff reaction system y' = f(y) is
        y1' = -k1*y1 + k3*y2*y3
        y2' =  k1*y1 - k3*y2*y3 - k2*y2^2
        y3' =  k2*y2^2
      Advance it by n steps of the backward Euler method, ynew = y + h*f(ynew). The first step has size h0, and each
      later step is g times as long as the one before. The nonlinear equations of a step have exactly one solution with
      no negative component. Find that one, to full precision: they may have others. The answer is the result of
      this scheme, not the exact solution of the differential equations.

      Input: a line with the reals k1, k2 and k3 (0.01 <= k1 <= 1, 1 <= k2 <= 1e8, 1 <= k3 <= 1e5); a line with the
      starting y1, y2 and y3 (none negative, with sum 1); a line with the reals h0 and g and the integer n (1 <= g <= 2,
      1 <= n <= 100). Every step's size is between 1e-6 and 1e4.
      Output: y1, 10000*y2 and y3 after n steps.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-7 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-7
    tolerance_reason: >-
      Each step has one admissible solution. The tolerance leaves room for an iteration that stops at an error of
      1e-13 in every step, though y2 is printed times 10000.
    examples:
      - input: |
          0.04 3e7 1e4
          1 0 0
          0.01 2 5
        output: [0.988538473752, 0.344532974594, 0.011427072951]
    reference_file: references/stiff-kinetics.f90
    tests_file: tests/stiff-kinetics.jsonl

  - id: oscillator-crossings
    tags: [ode, hard]
    task: |
      The van der Pol oscillator is x'' = mu*(1 - x^2)*x' - x, with x = x0 and x' = v0 at time 0. Find the first k times
      t > 0 at which x crosses zero upwards, from negative to positive, and the velocity x' at each. The answer is that
      of the exact solution, and any method that is accurate enough will do.

      Input: one line with the reals mu, x0 and v0 and the integer k (0 <= mu <= 10, 0.1 <= |x0| <= 3, |v0| <= 3,
      1 <= k <= 4). The last crossing comes before t = 120.
      Output: k lines, each with t and x'(t).

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-7 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-7
    tolerance_reason: >-
      The method is free. A fourth-order one with small or adaptive steps and a refined crossing reaches 1e-9, while
      taking the nearest step's time does not pass.
    examples:
      - input: |
          1 2 0 2
        output: [5.49315584272, 2.17268996635, 12.1564371863, 2.17271367222]
    reference_file: references/oscillator-crossings.f90
    tests_file: tests/oscillator-crossings.jsonl

  - id: heat-rod
    tags: [stencils, easy]
    task: |
      Advance the temperatures u(1..n) of a rod by explicit time steps. A step replaces every u(i) at once, using only
      values from before the step, by u(i) + r*(u(i-1) - 2*u(i) + u(i+1)). The values beyond the ends depend on a word:
        fixed      u(0) = 0 and u(n+1) = 0
        insulated  u(0) = u(1) and u(n+1) = u(n)
        periodic   u(0) = u(n) and u(n+1) = u(1)

      Input: a line with the integers n and steps, the real r and the word (1 <= n <= 200, 0 <= steps <= 500,
      0 < r <= 0.5), then a line with the n reals u(i).
      Output: u(1), ..., u(n) after the steps.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The scheme is stable and fixes the result, so rounding stays below 1e-12.
    examples:
      - input: |
          4 2 0.25 insulated
          8 0 0 4
        output: [5.0, 2.75, 1.75, 2.5]
    reference_file: references/heat-rod.f90
    tests_file: tests/heat-rod.jsonl

  - id: red-black-sor
    tags: [stencils, medium]
    task: |
      Apply red-black successive over-relaxation to a grid u(i,j) with rows i = 1..m and columns j = 1..n. The first and
      last rows and columns never change. A sweep first updates all interior points with i+j even, and then, using those
      new values, all interior points with i+j odd. An update is
        u(i,j) = u(i,j) + omega * res(i,j) / 4, where
        res(i,j) = u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1) - 4*u(i,j) - f(i,j).

      Input: a line with the integers m, n and sweeps and the real omega (3 <= m, n <= 24, 0 <= sweeps <= 50,
      0 < omega < 2), then the m rows of u, then the m rows of f, one row of n reals a line. The edge of f is not used.
      Output: after the sweeps, the interior of u (rows 2..m-1, columns 2..n-1) row by row, then the largest |res(i,j)|
      over the interior of that final grid.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      Points of one colour do not depend on each other, so the sweeps fix the result, and rounding stays below 1e-12.
    examples:
      - input: |
          3 4 1 1.5
          0 4 8 0
          1 0 0 2
          0 0 0 0
          0 0 0 0
          0 1 -2 0
          0 0 0 0
        output: [1.5, 5.0625, 6.75]
    reference_file: references/red-black-sor.f90
    tests_file: tests/red-black-sor.jsonl

  - id: adi-diffusion
    tags: [stencils, hard]
    task: |
      Advance two-dimensional diffusion by the Peaceman-Rachford alternating direction method. The grid u(i,j) has rows
      i = 1..m and columns j = 1..n. Define
        Di u (i,j) = u(i-1,j) - 2*u(i,j) + u(i+1,j), with the fixed values u(0,j) = top and u(m+1,j) = bottom;
        Dj u (i,j) = u(i,j-1) - 2*u(i,j) + u(i,j+1), with insulated sides, u(i,0) = u(i,1) and u(i,n+1) = u(i,n).
      These edge rules hold for every grid that Di and Dj are applied to. One step finds w and then unew such that, at
      all m*n points,
        w - a*Di w = u + b*Dj u
        unew - b*Dj unew = w + a*Di w

      Input: a line with the integers m, n and steps (1 <= m, n <= 24, 1 <= steps <= 20); a line with the reals a, b, top
      and bottom (0 <= a, b <= 10); then the m rows of u, one a line.
      Output: u after the steps, row by row.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The scheme is stable and its systems are diagonally dominant, so rounding stays below 1e-12.
    examples:
      - input: |
          2 3 1
          0.5 1 10 0
          1 2 3
          4 5 9
        output: [7.0, 7.2, 7.0, 2.25, 2.3, 2.25]
    reference_file: references/adi-diffusion.f90
    tests_file: tests/adi-diffusion.jsonl

  - id: shock-tube
    tags: [stencils, hard]
    task: |
      Advance the one-dimensional Euler equations on n cells by a finite-volume scheme. A cell's primitive state is
      W = (rho, v, p). Its conserved state is U = (rho, rho*v, E) with E = p/(gamma-1) + rho*v^2/2, its flux is
      F = (rho*v, rho*v^2 + p, (E+p)*v), and its speed of sound is c = sqrt(gamma*p/rho). Define L(U) as follows.
      1. Add two ghost cells at each end, as reflecting walls: cells 0 and -1 copy cells 1 and 2, and cells n+1 and n+2
         copy cells n and n-1, each with the sign of v changed.
      2. For each component of W, the slope in cell i is s(i) = minmod(W(i) - W(i-1), W(i+1) - W(i)). minmod is the
         argument of smaller magnitude if both have the same sign, and otherwise 0.
      3. At the face between cells i and i+1 (i = 0..n), the left state is W(i) + s(i)/2 and the right state is
         W(i+1) - s(i+1)/2. From these, SL = min(0, vL - cL, vR - cR) and SR = max(0, vL + cL, vR + cR), and the HLL flux
         is G(i) = (SR*FL - SL*FR + SL*SR*(UR - UL)) / (SR - SL).
      4. L(U)(i) = -lambda * (G(i) - G(i-1)), where lambda is the time step divided by the cell width.
      One step is U1 = U + L(U), then Unew = (U + U1 + L(U1)) / 2. Density and pressure stay positive throughout.

      Input: a line with the integers n and steps and the reals gamma and lambda (2 <= n <= 100, 1 <= steps <= 60), then
      n lines, each with a cell's rho, v and p.
      Output: n lines, each with a cell's rho, v and p after the steps.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      The limiter and the flux are continuous in their arguments, so no branch turns rounding into a jump, and it
      stays below 1e-12.
    examples:
      - input: |
          4 1 1.4 0.1
          1 0 1
          0.8 0.2 0.9
          0.25 0.3 0.2
          0.125 0 0.1
        output: [0.987321097687, 0.009123216744, 0.987375267488, 0.773962136669, 0.231543103738, 0.850986014964, 0.279902042257,
            0.451767769074, 0.243228919181, 0.133814723387, 0.070173193521, 0.109437538666]
    reference_file: references/shock-tube.f90
    tests_file: tests/shock-tube.jsonl

  - id: complex-fft
    tags: [fft, medium]
    task: |
      Compute the discrete Fourier transform of n complex numbers x(0..n-1), where n is a power of two and i is the
      imaginary unit. For k = 0..n-1:
        forward  X(k) = sum over j of x(j) * exp(-2*pi*i*j*k/n)
        inverse  X(k) = (1/n) * sum over j of x(j) * exp(+2*pi*i*j*k/n)

      Input: a line with n (1 <= n <= 512) and the word forward or inverse, then n lines, each with a complex number in
      Fortran's list-directed form (re,im). Both parts are at most 10 in magnitude.
      Output: n lines, each with the real and the imaginary part of X(k) as two plain reals, without brackets or commas.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      Any order of summation errs by less than 1e-10 at these sizes, even with twiddle factors from a recurrence. A
      single-precision pi or cmplx does not pass.
    examples:
      - input: |
          4 forward
          (1,0)
          (2,-1)
          (0,0.5)
          (-1,2)
        output: [2.0, 1.5, -2.0, -3.5, 0.0, -0.5, 4.0, 2.5]
    reference_file: references/complex-fft.f90
    tests_file: tests/complex-fft.jsonl

  - id: spectral-derivative
    tags: [fft, medium]
    task: |
      A real function of period L is sampled at n points, u(j) = u(j*L/n) for j = 0..n-1. Its trigonometric interpolant
      is the sum of cosines and sines of 2*pi*k*x/L, k = 0..n/2 (rounded down), that passes through the samples. If n is
      even, the term k = n/2 has a cosine only. Evaluate the d-th derivative of the interpolant at the sample points.

      Input: a line with the integers n and d and the real L (1 <= n <= 64, 1 <= d <= 3, 6 <= L <= 100), then a line
      with the n samples, each at most 1 in magnitude. n need not be a power of two.
      Output: the n values of the derivative.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-7 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-7
    tolerance_reason: >-
      Wave numbers reach 32, so a third derivative magnifies the rounding of the transform by 3e4, to about 1e-9 for a
      direct sum.
    examples:
      - input: |
          4 2 8
          1 0.5 -1 0
        output: [-0.308425137534, -0.462637706301, 0.925275412602, -0.154212568767]
    reference_file: references/spectral-derivative.f90
    tests_file: tests/spectral-derivative.jsonl

  - id: any-length-fft
    tags: [fft, hard]
    task: |
      Compute the discrete Fourier transform X(k) = sum over j = 0..n-1 of x(j) * exp(-2*pi*i*j*k/n), k = 0..n-1, of a
      long real signal. n may be any number, a large prime too, and a method that takes n^2 operations is too slow. No
      FFT library is available.

      The signal comes from an integer s, which starts as the given seed. For j = 0, 1, ..., n-1, first replace s by
      mod(48271*s, 2147483647), then set x(j) = mod(s, 201) - 100.

      Input: one line with the integers n, seed and m (1 <= n <= 131071, 1 <= seed <= 2147483646, 1 <= m <= min(n, 8)).
      Output: m reals. For r = 0..m-1, the sum of |Re X(k) + 2*Im X(k)| over all k with mod(k, m) = r.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-7 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-7
    tolerance_reason: >-
      The results are sums of magnitudes, which a fast transform gives to about 1e-12. The rest is room for chirp
      angles that are not reduced and twiddle factors from a recurrence.
    examples:
      - input: |
          5 1 3
        output: [403.810293457, 329.807562522, 204.226701322]
    reference_file: references/any-length-fft.f90
    tests_file: tests/any-length-fft.jsonl

  - id: csr-products
    tags: [sparse, easy]
    task: |
      An m by n integer matrix A is stored in compressed sparse row form, with indices from 1: the entries of row i are
      val(k), in column col(k), for k = ptr(i), ..., ptr(i+1)-1. A row may be empty, and its columns come in any order,
      each at most once. Compute y = A x, and then z = transpose(A) y.

      Input: five lines. m, n and nnz (1 <= m, n <= 200, 1 <= nnz <= 600); the m+1 values of ptr; the nnz values of col;
      the nnz values of val; the n values of x. All are integers, and those of val and x are at most 10000 in magnitude.
      The results may need 64 bits.
      Output: the m integers of y, then the n integers of z.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          3 4 4
          1 3 3 5
          4 1 2 4
          2 1 -3 5
          1 2 3 4
        output: [9, 0, 14, 9, -42, 0, 88]
    reference_file: references/csr-products.f90
    tests_file: tests/csr-products.jsonl

  - id: assemble-csc
    tags: [sparse, medium]
    task: |
      Assemble an m by n integer matrix from triplets (i, j, v) in any order, and store it in compressed sparse column
      form with indices from 1. Triplets with the same i and j add up. An entry whose total is zero is not stored. The
      stored entries are ordered by column, and within a column by row. ptr(j) is 1 plus the number of stored entries in
      the columns before j, for j = 1..n+1. The matrix may be far too large to hold as a dense array.

      Input: a line with m, n and the number of triplets t (1 <= m <= 1000000000, 1 <= n <= 200, 0 <= t <= 500), then t
      lines, each with the integers i, j and v (|v| <= 1000).
      Output: the number of stored entries, then the n+1 values of ptr, then the row of each stored entry, then the value
      of each.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          3 3 6
          3 1 4
          1 3 2
          2 2 5
          1 1 7
          2 2 -5
          3 1 1
        output: [3, 1, 3, 3, 4, 1, 3, 1, 7, 5, 2]
    reference_file: references/assemble-csc.f90
    tests_file: tests/assemble-csc.jsonl

  - id: conjugate-gradient
    tags: [sparse, medium]
    task: |
      Run exactly k iterations of the preconditioned conjugate gradient method on A x = b, starting from x = 0, with the
      diagonal of A as the preconditioner (Jacobi). A is sparse, symmetric and positive definite, and only its lower
      triangle is given. The residual does not vanish before the k-th iteration. The answer is the k-th iterate, not the
      solution of the system.

      Input: a line with n, nnz and k (1 <= n <= 150, nnz <= 600, 1 <= k <= 8); nnz lines, each with the integers i and j
      (i >= j) and the real A(i,j), in any order, no position twice, every diagonal entry among them; then a line with
      the n reals of b.
      Output: x(1), ..., x(n), then the 2-norm of b - A x.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-8 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-8
    tolerance_reason: >-
      The k-th iterate is unique. With at most 8 iterations on well-conditioned matrices, the usual forms of the
      recurrence agree to about 1e-13.
    examples:
      - input: |
          3 5 2
          1 1 4
          3 2 -1
          2 2 3
          2 1 1
          3 3 2
          1 2 3
        output: [-0.05993403844, 1.47719777095, 2.17513931536, 0.333341539723]
    reference_file: references/conjugate-gradient.f90
    tests_file: tests/conjugate-gradient.jsonl

  - id: cuthill-mckee
    tags: [sparse, hard]
    task: |
      Reorder a symmetric sparse matrix by the reverse Cuthill-McKee method. The matrix is a graph on the nodes 1..n. A
      node's degree is its number of distinct neighbours other than itself. Node p precedes node q if its degree is
      smaller, or if the degrees are equal and p < q. Start with an empty list, and while some node is not in it:
      1. Let r be the unlisted node that precedes all other unlisted nodes.
      2. The depth of a node is the greatest distance, in edges, from it to a node that it can reach. Among the nodes at
         that greatest distance from r, let c be the one that precedes the others. If the depth of c is greater than the
         depth of r, set r = c and repeat this step. Otherwise keep r.
      3. Append r to the list. Then go through the list from r onwards, as it grows, and for each node append its
         unlisted neighbours in order of precedence.
      Finally reverse the whole list.

      Input: a line with n and the number of pairs e (1 <= n <= 150, 0 <= e <= 500), then e lines, each with two nodes
      that are neighbours. A pair may be repeated, in either order, and may name one node twice, which adds no edge.
      Output: the n nodes of the reversed list, then the new bandwidth: the greatest difference between the positions of
      two neighbours in that list, or 0 if there are no edges.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          7 7
          1 5
          5 2
          2 6
          6 3
          5 7
          2 5
          4 4
        output: [3, 6, 2, 7, 5, 1, 4, 2]
    reference_file: references/cuthill-mckee.f90
    tests_file: tests/cuthill-mckee.jsonl

  - id: compensated-sum
    tags: [summation, medium]
    task: |
      Add n reals whose large terms cancel. Plain summation in double precision loses the small terms, and so does
      Kahan's method when a term is larger than the running sum. The answer is the exact sum. Carrying the rounding error
      of every addition in a second double, or any method at least as accurate, is enough.

      Input: a line with n (1 <= n <= 300), then n lines, each with one real of magnitude below 1e19, possibly with an
      exponent. Each is exactly representable in double precision.
      Output: the sum.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The inputs are exact, and Neumaier's method or quadruple precision gives their sums to 1e-12 or better. Plain
      and Kahan summation lose whole terms.
    examples:
      - input: |
          4
          1.5
          1e18
          0.25
          -1e18
        output: [1.75]
    reference_file: references/compensated-sum.f90
    tests_file: tests/compensated-sum.jsonl

  - id: stable-variance
    tags: [summation, easy]
    task: |
      Compute the mean and the sample variance (the sum of squared deviations from the mean, divided by the count less
      one) of a series of measurements. They may share an offset that is huge beside their spread, so that subtracting
      the squared mean from the mean square is not accurate enough.

      Input: between 2 and 300 lines, each with one real of magnitude at most 1.1e8. Their number is not given: read to
      the end of the input. There are no blank lines.
      Output: the count as an integer, the mean and the sample variance.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-6 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-6
    tolerance_reason: >-
      With an offset of 1e8, Welford's method errs by about 1e-9, while the sum-of-squares formula errs by 1e-3 or
      more.
    examples:
      - input: |
          100000001.5
          100000002.5
          100000006.5
        output: [3, 100000003.5, 7.0]
    reference_file: references/stable-variance.f90
    tests_file: tests/stable-variance.jsonl

  - id: column-major-index
    tags: [arrays, easy]
    task: |
      A Fortran array of rank r is declared with the bounds lo(1):hi(1), ..., lo(r):hi(r). Its elements lie in column-major
      order, where the first subscript varies fastest, at positions counted from 1. Convert between subscripts and
      positions. The array may have up to 1e18 elements.

      Input: a line with r and the number of queries q (1 <= r <= 7, 1 <= q <= 30); r lines, each with lo and hi
      (-1000000 <= lo <= hi <= 1000000); then q lines. Each is either the letter P and r subscripts, or the letter S and a
      valid position.
      Output: a line for each query. For P, the position of that element, or 0 if a subscript is out of bounds. For S,
      the r subscripts of the element at that position.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          2 3
          -1 1
          0 3
          P 0 2
          S 12
          P 2 0
        output: [8, 1, 3, 0]
    reference_file: references/column-major-index.f90
    tests_file: tests/column-major-index.jsonl

  - id: masked-reductions
    tags: [arrays, easy]
    task: |
      In an m by n integer matrix, the value -999 marks a missing entry. All other entries are valid. Summarise the valid
      ones.

      Input: a line with m and n (1 <= m, n <= 30), then the m rows, one a line. Entries lie between -5000 and 5000.
      Output, in this order:
      1. for each column, the sum of its valid entries (0 if it has none);
      2. for each row, the column of its smallest valid entry (the leftmost of equals, or 0 if it has none);
      3. the row and the column of the largest valid entry (the first of equals in column-major order, or 0 0 if there
         is none);
      4. the number of valid negative entries, and then those entries in column-major order.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          3 3
          4 -999 7
          -999 -999 -999
          7 -2 -2
        output: [11, -2, 5, 1, 0, 2, 3, 1, 2, -2, -2]
    reference_file: references/masked-reductions.f90
    tests_file: tests/masked-reductions.jsonl

  - id: permute-section
    tags: [arrays, medium]
    task: |
      An integer array A of rank r, with lower bounds of 1, is given in column-major order. Take the section
      S = A(first(1):last(1):step(1), ..., first(r):last(r):step(r)) by Fortran's rules: a step may be negative, last need
      not be reached, and a dimension may be empty. Then permute the dimensions: dimension k of the result B is dimension
      perm(k) of S, so that size(B, k) = size(S, perm(k)).

      Input: a line with r (1 <= r <= 6); a line with the r extents of A (each at least 1, with a product of at most
      800); a line with the elements of A; r lines, each with first, last and step (first and last lie between 1 and the
      extent, and step is not 0); a line with perm, a permutation of 1..r.
      Output: the r extents of B, then its elements, if it has any, in column-major order.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          3
          2 3 2
          1 2 3 4 5 6 7 8 9 10 11 12
          1 2 1
          3 1 -2
          2 2 1
          2 3 1
        output: [2, 1, 2, 11, 7, 12, 8]
    reference_file: references/permute-section.f90
    tests_file: tests/permute-section.jsonl

  - id: particle-groups
    tags: [derived-types, medium]
    task: |
      Each particle has a species name, a mass and a position; a derived type suits it. Group the particles by species.
      Names are case-sensitive. For each species find the number of particles, the total mass, the centre of mass (the
      mean position, weighted by mass), and the radius of gyration (the square root of the mass-weighted mean of the
      squared distances from that centre). The radius may be zero, and must be accurate then too.

      Input: a line with n (1 <= n <= 100), then n lines, each with a name (1 to 12 letters and digits, starting with a
      letter), an integer mass (1 to 1000) and the reals x, y and z (each at most 10 in magnitude).
      Output: a line for each species, with its name, the count and the total mass as integers, the three coordinates of
      the centre, and the radius. The species of greatest total mass comes first. Those of equal mass are in ASCII order
      of their names, where a name comes before any longer name that starts with it.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      Masses are positive integers and the sums have at most 100 terms, so rounding stays below 1e-12.
    examples:
      - input: |
          4
          He 4 0 0 0
          Ar 8 1 1 1
          He 4 2 0 1
          H 9 0.5 0 -1
        output: [H, 1, 9, 0.5, 0.0, -1.0, 0.0, Ar, 1, 8, 1.0, 1.0, 1.0, 0.0, He, 2, 8, 1.0, 0.0, 0.5, 1.11803398875]
    reference_file: references/particle-groups.f90
    tests_file: tests/particle-groups.jsonl

  - id: automatic-derivatives
    tags: [derived-types, hard]
    task: |
      Evaluate a function of x with its first and second derivatives, exactly but for rounding. A derived type with
      overloaded operators suits this; finite differences are not accurate enough. The function is written in postfix
      notation, with these tokens:
        x                     push the variable
        a number              push a constant, such as 2, 0.75 or -1.5
        + - * /               pop b, then pop a, and push a+b, a-b, a*b or a/b
        neg                   replace the top a by -a
        sin cos exp log sqrt  apply that function to the top (log is the natural logarithm)
      The expression is valid and leaves one value. No divisor is zero, and the arguments of log and sqrt are positive.

      Input: a line with the expression (at most 400 characters, with one blank between tokens); a line with n
      (1 <= n <= 10); a line with n reals, the values of x.
      Output: for each x, a line with f(x), f'(x) and f''(x).

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      Propagated derivatives are exact but for rounding, below 1e-12 here. Second differences in double precision
      reach only about 1e-7.
    examples:
      - input: |
          x x * -1.5 + x exp /
          2
          0 2
        output: [-1.5, 1.5, 0.5, 0.338338208092, 0.203002924855, -0.473673491328]
    reference_file: references/automatic-derivatives.f90
    tests_file: tests/automatic-derivatives.jsonl

  - id: namelist-runs
    tags: [input-output, medium]
    task: |
      Read the settings of several runs from Fortran namelist groups named run. The variables and their defaults are:
        title    character, up to 40 long  'untitled'
        steps    integer                   100
        dt       real                      0.1
        restart  logical                   false
        weights  real array (1:4)          1, 1, 1, 1
        grid     a derived type with the components nx (integer, default 10) and length (real, default 1)
      Every run starts from the defaults, whatever the run before it set. A group may span lines or set nothing, and may
      use names in either case, comments after !, repeat counts (2*0.5), null values, fewer values than an array has,
      elements and sections (weights(2:3)) and components (grid%nx). A title may hold blanks, commas and slashes.

      Input: a line with the number of runs (1 to 10), then that many groups. Each starts with &run on a new line, and
      ends with a slash at the end of a line.
      Output: a line for each run, with the length of title without trailing blanks, steps*dt, grid%length/grid%nx,
      restart as T or F, and the four weights.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      Each real is a value of the input or one product or quotient of two, so only single precision errs by more.
    examples:
      - input: |
          2
          &run title='a/b test', steps=20, weights(2:3)=2*0.5,
            GRID%NX=4 ! coarse
            restart=.true. /
          &run dt=2.5d-1 weights=3,,7 /
        output: [8, 2.0, 0.25, true, 1.0, 0.5, 0.5, 1.0, 8, 25.0, 0.1, false, 3.0, 1.0, 7.0, 1.0]
    reference_file: references/namelist-runs.f90
    tests_file: tests/namelist-runs.jsonl

  - id: fixed-width-cards
    tags: [input-output, medium]
    task: |
      Decode records in the fixed columns of punched cards. Fields may touch, with no blank between them.
        columns 1-4    station, an integer
        columns 5-10   a remark, any characters, to be skipped
        columns 11-16  temperature, a real with 2 implied decimals
        columns 17-26  pressure, a real with 3 implied decimals
        columns 27-35  three counts, integers of 3 columns each
      The fields follow Fortran's rules for formatted input. Blanks within a number are ignored, and a field that is all
      blank is zero. A line may be short, and its missing columns count as blanks. A real with a decimal point means what
      it says; in one without, the last digits before any exponent are the implied decimals, so that -1234 is a
      temperature of -12.34. A pressure may have an exponent, written as in 1.5E3, 1.5D-2 or 1.5+3. A line with * in
      column 1 is a comment.

      Input: 1 to 60 lines of at most 80 characters, up to the end of the input. Columns after 35 are to be ignored. No
      line is blank, and at least one is not a comment.
      Output: for each record, a line with the station, the temperature, the pressure and the sum of the three counts.
      Then the number of records.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The reals are values of the input, so only single precision errs by more.
    examples:
      - input: |
          1042OSLO 2 -1234  1.0135+3  1 20300
          * checked
             7a, b/c  21.5    998250
        output: [1042, -12.34, 1013.5, 321, 7, 21.5, 998.25, 0, 2]
    reference_file: references/fixed-width-cards.f90
    tests_file: tests/fixed-width-cards.jsonl

  - id: formatted-table
    tags: [input-output, medium]
    task: |
      Print a table whose every character is fixed. Each record has a name, an integer k and a real x, and gives one
      line: a bar |, and then these four fields, each followed by a bar.
      1. The name, left-justified in 8 columns, and cut to its first 8 characters if it is longer.
      2. k, right-justified in 5 columns, with leading zeros to make at least 3 digits, after a minus sign if negative.
      3. x rounded to 3 decimals, right-justified in 9 columns, with a 0 before the point if there is no other digit.
      4. x in scientific notation, right-justified in 11 columns: one digit before the point (not 0, unless x is 0), 3
         decimals, the letter E, the exponent's sign and its 2 digits. Zero is 0.000E+00.
      A number that does not fit fills its field with asterisks. No number has a plus sign in front.

      Input: a line with n (1 <= n <= 30), then n lines, each with a name (1 to 16 letters), k (|k| <= 999999) and x
      (0, or 0.001 <= |x| <= 1e7). x needs double precision, and never lies halfway between two roundings.
      Output: the n lines, each starting in column 1, and nothing else.
    examples:
      - input: |
          3
          flux 7 -0.51237
          temperature -42 1234.56789
          mass 123456 250000.01
        output: |-
          |flux    |  007|   -0.512| -5.124E-01|
          |temperat| -042| 1234.568|  1.235E+03|
          |mass    |*****|*********|  2.500E+05|
    reference_file: references/formatted-table.f90
    tests_file: tests/formatted-table.jsonl

  - id: legacy-branches
    tags: [legacy, medium]
    task: |
      Rewrite this FORTRAN 77 routine in modern free-form Fortran, with implicit none and with structured control flow in
      place of its labels and jumps. It must compute the same results.

            SUBROUTINE TALLY(N, IV, ISUM, NREV, LAST)
            DIMENSION IV(N)
            ISUM = 0
            NREV = 0
            MODE = 1
            DO 60 I = 1, N
               IF (IV(I)) 10, 20, 30
         10    NREV = NREV + 1
               MODE = MOD(MODE - IV(I), 5)
               GO TO 30
         20    IF (MODE - 2) 60, 70, 25
         25    MODE = MODE - 1
         30    GO TO (40, 50, 40), MODE
               ISUM = ISUM - IV(I)/2
               GO TO 60
         40    ISUM = ISUM + MODE*IV(I)
         50    ISUM = ISUM + MOD(IV(I), 3)
         60 CONTINUE
         70 LAST = I
            END

      Write a whole program that reads the input and calls your routine once.

      Input: a line with N (1 <= N <= 200), then a line with the N integers of IV, each at most 1000 in magnitude.
      Output: ISUM, NREV and LAST.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          5
          4 -7 0 5 8
        output: [-13, 1, 6]
    reference_file: references/legacy-branches.f90
    tests_file: tests/legacy-branches.jsonl

  - id: legacy-common
    tags: [legacy, hard]
    task: |
      Rewrite these FORTRAN 77 routines in modern free-form Fortran, with implicit none and without COMMON or
      EQUIVALENCE. They must compute the same results.

            SUBROUTINE SETUP(IV)
            DIMENSION IV(12)
            COMMON /STATE/ K(12)
            SAVE /STATE/
            DO 10 I = 1, 12
         10 K(I) = IV(13 - I)
            END
            FUNCTION NEXT(J)
            COMMON /STATE/ M(3,3), L(0:2)
            DIMENSION IW(4)
            EQUIVALENCE (IW(1), M(2,3))
            SAVE /STATE/, NCALL
            DATA NCALL /0/
            NCALL = NCALL + 1
            I = MOD(NCALL, 3)
            M(I+1,J) = MOD(M(I+1,J)*L(I) + IW(J), 1009)
            IW(5-J) = MOD(IW(5-J) - M(J,I+1) + NCALL, 1009)
            NEXT = M(I+1,J) + L(J-1)
            END

      Write a whole program that calls SETUP once, and then NEXT once for each J of the input, in order.

      Input: a line with the 12 integers of IV, each at most 1000 in magnitude; a line with the number of calls n
      (1 <= n <= 100); a line with the n values of J, each 1, 2 or 3.
      Output: the n results of NEXT.

      Separate the printed values by blanks or line ends, and print nothing else.
    examples:
      - input: |
          1 2 3 4 5 6 7 8 9 10 11 12
          4
          1 3 2 3
        output: [30, 3, 23, -50]
    reference_file: references/legacy-common.f90
    tests_file: tests/legacy-common.jsonl

  - id: legacy-strides
    tags: [legacy, hard]
    task: |
      Rewrite these FORTRAN 77 routines in modern free-form Fortran, with implicit none and with array sections in place
      of leading dimensions and increments. They must compute the same results.

            SUBROUTINE SWEEP(A, LDA, M, N, W)
            IMPLICIT DOUBLE PRECISION (A-H, O-Z)
            DIMENSION A(LDA,*), W(*)
            WT(L) = L/2 + 1.0D0/L
            K = MIN(M, N)
            DO 10 I = 1, K
         10 W(I) = I/K
            DO 20 I = 2, M
               CALL UPD(N, WT(I)/M, A(I-1,1), LDA, A(I,1), -LDA)
         20 CONTINUE
            CALL UPD(K, 0.75D0, A, LDA+1, W, 1)
            CALL UPD(K, -0.5D0, W, -1, A(M-K+1,N), 1)
            END
            SUBROUTINE UPD(N, C, X, INCX, Y, INCY)
            IMPLICIT DOUBLE PRECISION (A-H, O-Z)
            DIMENSION X(*), Y(*)
            IX = MAX(1, 1 + (1-N)*INCX)
            IY = MAX(1, 1 + (1-N)*INCY)
            DO 10 I = 1, N
               Y(IY) = Y(IY) + C*X(IX)
               IX = IX + INCX
         10 IY = IY + INCY
            END

      Write a whole program that does what one call of SWEEP does to an M by N matrix A, where LDA >= M and W is work
      space.

      Input: a line with M and N (1 <= M, N <= 15), then the M rows of A, one row of N reals a line.
      Output: A after the call, row by row.

      Work in double precision and print reals with at least 12 significant digits: each must be within
      1e-9 * max(1, |exact value|) of the exact value. Separate the printed values by blanks or line ends, and print
      nothing else.
    tolerance: 1.0e-9
    tolerance_reason: >-
      The routine fixes the arithmetic and its multipliers are below 1, so rounding stays below 1e-13.
    examples:
      - input: |
          3 2
          1 2
          3 4
          5 6
        output: [1.0, 2.0, 4.0, 2.3125, 7.0, 7.40277777778]
    reference_file: references/legacy-strides.f90
    tests_file: tests/legacy-strides.jsonl
