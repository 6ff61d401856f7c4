program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use bands, only: solve_band
  implicit none
  real(real64), allocatable :: a(:, :), b(:)
  integer :: n, kl, ku, seed, empty, i, k
  logical :: ok

  read *, n, kl, ku, seed, empty
  allocate (a(n, -kl:ku), b(n))
  do i = 1, n
    a(i, :) = [(modulo(i * seed + 5 * k, 17) - 8, k = -kl, ku)] / 8.0_real64
    b(i) = 1 + mod(i * seed, 23)
    if (min(kl, ku) == 0) then
      a(i, 0) = 12
    else
      a(i, 0) = 0
      a(i, merge(1, -1, mod(i, 2) == 1)) = 12
    end if
  end do
  if (empty > 0) a(empty, :) = 0
  call solve_band(kl, ku, a, b, ok)
  print *, ok
  if (ok) print *, b(::n / 16 + 1), b(n), sum(abs(b))
end program
