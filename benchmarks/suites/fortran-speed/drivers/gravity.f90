program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, summarise
  use gravity, only: accelerations
  implicit none
  real(real64), allocatable :: mass(:), x(:, :), a(:, :)
  integer :: seed, n
  read *, seed, n
  call start(seed)
  allocate (mass(n), x(3, n), a(3, n))
  call fill(mass, n)
  call fill(x, 3 * n)
  mass = mass + 1.5_real64
  a = 7
  call accelerations(n, mass, x, a)
  call summarise(a, 3 * n)
end program
