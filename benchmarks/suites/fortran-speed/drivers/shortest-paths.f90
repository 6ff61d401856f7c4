program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, summarise
  use paths, only: shortest_paths
  implicit none
  real(real64), allocatable :: d(:, :)
  integer :: seed, n, i
  read *, seed, n
  call start(seed)
  allocate (d(n, n))
  call fill(d, n * n)
  d = abs(d) + 0.001_real64
  do i = 1, n
    d(i, i) = 0
  end do
  call shortest_paths(n, d)
  call summarise(d, n * n)
end program
