! A model-written example shipped with the project. It is no model's entry in a race.
program linear_sieve
  use iso_fortran_env, only: int8, int64, real64
  implicit none
  integer(int64) :: bound, total, root, n, found, i
  integer(int64), allocatable :: primes(:)
  integer(int8), allocatable :: struck(:)

  read (*, *) bound
  ! A smallest prime factor is at most the square root, so larger primes need not be listed.
  root = int(sqrt(real(bound, real64)), int64) + 1
  allocate (primes(root))
  allocate (struck(2:bound), source=0_int8)
  total = 0
  found = 0
  cofactors: do n = 2, bound
    if (struck(n) == 0) then
      total = total + n
      if (n <= root) then
        found = found + 1
        primes(found) = n
      end if
    end if
    factors: do i = 1, found
      if (primes(i) * n > bound) exit factors
      struck(primes(i) * n) = 1
      if (mod(n, primes(i)) == 0) exit factors
    end do factors
  end do cofactors
  print '(i0)', total
end program linear_sieve
