program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, summarise
  use spheres, only: repel
  implicit none
  real(real64), allocatable :: x(:, :), force(:, :), forces(:, :), energies(:)
  real(real64) :: box
  integer :: seed, n, frames, frame
  read *, seed, n, box, frames
  call start(seed)
  allocate (x(3, n), force(3, n), forces(3, n), energies(frames))
  force = 7
  energies = 7
  forces = 0
  do frame = 1, frames
    call fill(x, 3 * n)
    x = (x + 1) * (box / 2)
    call repel(n, box, x, force, energies(frame))
    forces = forces + force
  end do
  call summarise(forces, 3 * n)
  call summarise(energies, frames)
end program
