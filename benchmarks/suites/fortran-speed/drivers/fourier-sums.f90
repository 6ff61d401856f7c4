program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, summarise
  use spectra, only: fourier_sums
  implicit none
  real(real64), allocatable :: t(:), y(:), c(:), s(:)
  integer :: seed, n, m
  read *, seed, n, m
  call start(seed)
  allocate (t(n), y(n), c(m), s(m))
  call fill(t, n)
  call fill(y, n)
  t = 3 * t
  c = 7
  s = 7
  call fourier_sums(n, t, y, m, c, s)
  call summarise([c, s], 2 * m)
end program
