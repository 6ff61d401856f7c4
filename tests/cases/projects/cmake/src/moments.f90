!> Statistics of a series of measurements.
module moments
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  private
  public :: mean, variance, normalise

  interface
    !> The arithmetic mean of one value or more.
    pure module function mean(x) result(m)
      real(dp), intent(in) :: x(:)
      real(dp) :: m
    end function mean

    !> The unbiased sample variance of two values or more.
    pure module function variance(x) result(v)
      real(dp), intent(in) :: x(:)
      real(dp) :: v
    end function variance
  end interface

contains

  !> Shifts and scales `x` so that its mean is 0 and its sample variance is 1.
  subroutine normalise(x)
    real(dp), intent(inout) :: x(:)

    x = (x - mean(x)) / sqrt(variance(x))
  end subroutine normalise

end module moments
