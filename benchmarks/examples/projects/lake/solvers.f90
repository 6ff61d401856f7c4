module solvers
  use base
  implicit none
contains
  !> Solves a tridiagonal system. Row i is lower(i) x(i-1) + diag(i) x(i) + upper(i) x(i+1) = x(i) as given.
  !> lower(1) and upper(n) are not used.
  subroutine tridiagonal(lower, diag, upper, x)
    real(wp), intent(in) :: lower(:), diag(:), upper(:)
    real(wp), intent(inout) :: x(:)
    real(wp) :: c(size(x)), pivot
    integer :: i
    c(1) = upper(1)/diag(1)
    x(1) = x(1)/diag(1)
    do i = 2, size(x)
      pivot = diag(i) - lower(i)*c(i-1)
      c(i) = upper(i)/pivot
      x(i) = (x(i) - lower(i)*x(i-1))/pivot
    end do
    do i = size(x) - 1, 1, -1
      x(i) = x(i) - c(i)*x(i+1)
    end do
  end subroutine

  !> The depth at which the profile t first falls to the value level, interpolated linearly between the centres
  !> of layers of thickness dz. It is the depth of the bottom if no layer is that cold. t(1) is above level.
  real(wp) function crossing(t, dz, level)
    real(wp), intent(in) :: t(:), dz, level
    integer :: k
    crossing = size(t)*dz
    do k = 2, size(t)
      if (t(k) <= level) then
        crossing = dz*(k - 1.5_wp + (t(k-1) - level)/(t(k-1) - t(k)))
        return
      end if
    end do
  end function

  !> The sample standard deviation of x.
  real(wp) function deviation(x)
    real(wp), intent(in) :: x(:)
    deviation = sqrt(sum((x - sum(x)/size(x))**2)/(size(x) - 1))
  end function
end module
