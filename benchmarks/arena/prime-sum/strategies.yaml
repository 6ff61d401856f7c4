- name: naive-trial-division
  description: >-
    Test each number on its own by dividing it by one candidate divisor after another, until one divides it or the
    candidates are too large to be a proper divisor.
  style: Plain nested loops in the main program, as a beginner would write them.
  constraints: >-
    Do not stop at the square root, and use no arrays. You may skip even numbers and even divisors, and you must stop
    at the first divisor found.

- name: square-root-trial-division
  description: Test each number on its own by trial division, with divisors up to its square root only.
  style: A pure logical function is_prime, called from one loop.
  constraints: Use no arrays, and remember nothing from one number to the next but the sum.

- name: classic-sieve
  description: >-
    The sieve of Eratosthenes: keep one flag for every number up to the bound, and strike out the multiples of each
    prime, starting at its square.
  style: Modern Fortran, with array sections in place of inner loops.
  constraints: Use one allocatable logical array with an element for every number, even ones too.

- name: bit-packed-sieve
  description: The sieve of Eratosthenes with one bit for each number, so that much more of it fits in the cache.
  style: Low-level code with the bit intrinsics, such as btest, ibset, iand and shiftr.
  constraints: Keep the flags in an allocatable array of 64-bit integers. Use no logical array.

- name: segmented-sieve
  description: >-
    Find the primes up to the square root of the bound, then use them to sieve the rest of the range one cache-sized
    segment at a time.
  style: Separate procedures for finding the base primes and for sieving one segment.
  constraints: Memory may grow with the square root of the bound, and no faster. Reuse one segment buffer.

- name: wheel-factorisation
  description: >-
    Use the wheel of 2, 3 and 5: of every 30 numbers only the 8 that are coprime to 30 can be further primes. Sieve
    those candidates alone, stepping from one to the next by the wheel's gaps.
  style: Table-driven, with the wheel in named constant arrays.
  constraints: Never store or visit a multiple of 2, 3 or 5. Add those three primes separately.

- name: odd-only-sieve
  description: The sieve of Eratosthenes on the odd numbers alone, where element i stands for 2i + 1.
  style: Compact explicit loops, with the index arithmetic explained in comments.
  constraints: Use one byte for each odd number and no storage for even ones. Do not pack bits.

- name: sieve-of-atkin
  description: >-
    The sieve of Atkin: flip a number's flag for each way of writing it as 4x^2 + y^2, 3x^2 + y^2 or 3x^2 - y^2,
    according to its remainder modulo 12 or 60, then strike out the multiples of the squares of primes.
  style: Mathematical, with one commented loop for each quadratic form.
  constraints: Strike out multiples of squares only, never all the multiples of a prime.

- name: linear-sieve
  description: >-
    Euler's linear sieve: keep a list of the primes found so far, and strike out each composite number exactly once,
    as the product of its smallest prime factor and a cofactor.
  style: Structured code with named loops and explicit exits.
  constraints: Make a single pass over the numbers, and mark no composite twice.

- name: lucy-sublinear
  description: >-
    Lucy's sublinear method. For each distinct value v of bound / k, rounded down, start with S(v) = 2 + 3 + ... + v.
    For each prime p up to the square root of the bound, and each v >= p^2 from the largest down, subtract
    p * (S(v / p) - S(p - 1)) from S(v). The answer is S(bound).
  style: Dynamic programming over two arrays, one for the small values of v and one for the large.
  constraints: >-
    Never list the primes above the square root of the bound. Memory may grow with that square root, and no faster.
    Intermediate sums are larger than the answer and must not overflow.
