module waves
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine propagate(nx, ny, nz, steps, c, u)
    integer, intent(in) :: nx, ny, nz, steps
    real(real64), intent(in) :: c(nx, ny, nz)
    real(real64), intent(inout) :: u(nx, ny, nz)
    real(real64), allocatable :: old(:, :, :), new(:, :, :)
    integer :: step
    allocate (old, new, source=u)
    do step = 1, steps
      new = 2 * u - old + c * (local_mean(u) - u)
      old = u
      u = new
    end do
  end subroutine

  function local_mean(u) result(mean)
    real(real64), intent(in) :: u(:, :, :)
    real(real64) :: mean(size(u, 1), size(u, 2), size(u, 3))
    integer :: i, j, k
    mean = 0
    do k = -1, 1
      do j = -1, 1
        do i = -1, 1
          mean = mean + cshift(cshift(cshift(u, i, 1), j, 2), k, 3)
        end do
      end do
    end do
    mean = mean / 27
  end function
end module
