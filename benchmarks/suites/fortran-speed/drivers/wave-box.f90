program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, summarise
  use waves, only: propagate
  implicit none
  real(real64), allocatable :: c(:, :, :), u(:, :, :)
  real(real64), allocatable, volatile :: spare(:)
  integer :: seed, nx, ny, nz, steps
  read *, seed, nx, ny, nz, steps
  call start(seed)
  ! After freeing a large block, glibc keeps freed memory. Otherwise temporaries would be timed as page faults, whose
  ! cost depends on the host far more than on the answer.
  allocate (spare(2 * 10**6))
  spare(1) = 0
  deallocate (spare)
  allocate (c(nx, ny, nz), u(nx, ny, nz))
  call fill(c, size(c))
  call fill(u, size(u))
  c = (c + 2) / 2
  call propagate(nx, ny, nz, steps, c, u)
  call summarise(u, size(u))
end program
