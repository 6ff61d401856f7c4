!> Filters for evenly sampled signals.
module filters
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  private
  public :: smooth, normalise

contains

  !> The mean of each sample and its two neighbours. Where PERIODIC is defined, as it is in this
  !> project's build, the signal wraps round. Otherwise the first and last samples are repeated.
  pure function smooth(x) result(y)
    real(dp), intent(in) :: x(:)
    real(dp) :: y(size(x))
    integer :: i, left, right

    do i = 1, size(x)
#ifdef PERIODIC
      left = modulo(i - 2, size(x)) + 1
      right = modulo(i, size(x)) + 1
#else
      left = max(i - 1, 1)
      right = min(i + 1, size(x))
#endif
      y(i) = (1.0_dp / 3.0_dp) * (x(left) + x(i) + x(right))
    end do
  end function smooth

  !> Scales `x` so that its largest magnitude is 1. A signal of zeros stays as it is.
  subroutine normalise(x)
    real(dp), intent(inout) :: x(:)
    real(dp) :: peak

    peak = maxval(abs(x))
    if (peak > 0.0_dp) x = x / peak
  end subroutine normalise

end module filters
