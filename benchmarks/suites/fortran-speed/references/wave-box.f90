! One pass for a step, with no temporaries. Nine rows are summed once, and the new field overwrites the old.
module waves
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine propagate(nx, ny, nz, steps, c, u)
    integer, intent(in) :: nx, ny, nz, steps
    real(real64), intent(in) :: c(nx, ny, nz)
    real(real64), intent(inout) :: u(nx, ny, nz)
    real(real64), allocatable :: other(:, :, :)
    integer :: step
    allocate (other, source=u)
    do step = 1, steps
      if (mod(step, 2) == 1) then
        call leap(nx, ny, nz, c, u, other)
      else
        call leap(nx, ny, nz, c, other, u)
      end if
    end do
    if (mod(steps, 2) == 1) u = other
  end subroutine

  subroutine leap(nx, ny, nz, c, u, old)
    integer, intent(in) :: nx, ny, nz
    real(real64), intent(in) :: c(nx, ny, nz), u(nx, ny, nz)
    real(real64), intent(inout) :: old(nx, ny, nz)
    real(real64) :: nine(0:nx + 1)
    integer :: j, k, north, south, up, down
    do k = 1, nz
      up = merge(1, k + 1, k == nz)
      down = merge(nz, k - 1, k == 1)
      do j = 1, ny
        north = merge(1, j + 1, j == ny)
        south = merge(ny, j - 1, j == 1)
        nine(1:nx) = u(:, south, down) + u(:, j, down) + u(:, north, down) + u(:, south, k) + u(:, j, k) &
                     + u(:, north, k) + u(:, south, up) + u(:, j, up) + u(:, north, up)
        nine(0) = nine(nx)
        nine(nx + 1) = nine(1)
        old(:, j, k) = 2 * u(:, j, k) - old(:, j, k) &
                       + c(:, j, k) * ((nine(:nx - 1) + nine(1:nx) + nine(2:)) * (1 / 27.0_real64) - u(:, j, k))
      end do
    end do
  end subroutine
end module
