program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, summarise
  use factorisation, only: cholesky
  implicit none
  real(real64), allocatable :: a(:, :)
  integer :: seed, n, matrices, m, j
  read *, seed, n, matrices
  call start(seed)
  allocate (a(n, n))
  do m = 1, matrices
    do j = 1, n
      a(:j - 1, j) = 0
      call fill(a(j:, j), n - j + 1)
      a(j, j) = a(j, j) + 1.5_real64 * sqrt(real(n, real64)) + 1
    end do
    call cholesky(n, a)
    call summarise(a, n * n)
  end do
end program
