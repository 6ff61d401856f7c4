! The faces' conductances are found once, ghost cells replace the wrapping, and two grids take turns.
program heat_plate
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: k(:, :), plate(:, :), u(:, :, :), east(:, :), north(:, :)
  integer :: seed, nx, ny, steps, step
  read *, seed, nx, ny, steps
  allocate (k(nx, ny), plate(nx, ny), u(0:nx + 1, 0:ny + 1, 0:1), east(0:nx, ny), north(nx, 0:ny))
  call start(seed)
  call fill(k, nx * ny)
  call fill(plate, nx * ny)
  k = k + 1.5_real64
  east(1:, :) = 0.2_real64 * k * cshift(k, 1, 1) / (k + cshift(k, 1, 1))
  north(:, 1:) = 0.2_real64 * k * cshift(k, 1, 2) / (k + cshift(k, 1, 2))
  east(0, :) = east(nx, :)
  north(:, 0) = north(:, ny)
  u(1:nx, 1:ny, 0) = plate
  do step = 1, steps
    call advance(nx, ny, east, north, u(:, :, mod(step - 1, 2)), u(:, :, mod(step, 2)))
  end do
  plate = u(1:nx, 1:ny, mod(steps, 2))
  call summarise(plate, nx * ny)
contains
  subroutine advance(nx, ny, east, north, u, new)
    integer, intent(in) :: nx, ny
    real(real64), intent(in) :: east(0:nx, ny), north(nx, 0:ny)
    real(real64), intent(inout) :: u(0:nx + 1, 0:ny + 1), new(0:nx + 1, 0:ny + 1)
    integer :: i, j
    u(0, 1:ny) = u(nx, 1:ny)
    u(nx + 1, 1:ny) = u(1, 1:ny)
    u(1:nx, 0) = u(1:nx, ny)
    u(1:nx, ny + 1) = u(1:nx, 1)
    do j = 1, ny
      do i = 1, nx
        new(i, j) = u(i, j) + east(i, j) * (u(i + 1, j) - u(i, j)) + east(i - 1, j) * (u(i - 1, j) - u(i, j)) &
                    + north(i, j) * (u(i, j + 1) - u(i, j)) + north(i, j - 1) * (u(i, j - 1) - u(i, j))
      end do
    end do
  end subroutine
end program
