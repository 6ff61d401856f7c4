module statistics
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  private

  type, public :: moments
    integer(int64), private :: n = 0
    real(real64), private :: centre = 0, squares = 0
  contains
    procedure :: add, absorb, samples, mean, variance
  end type
contains
  subroutine add(self, x)
    class(moments), intent(inout) :: self
    real(real64), intent(in) :: x
    call self%absorb(moments(1, x, 0))
  end subroutine

  subroutine absorb(self, other)
    class(moments), intent(inout) :: self
    type(moments), intent(in) :: other
    real(real64) :: shift, share
    if (other%n == 0) return
    shift = other%centre - self%centre
    share = real(other%n, real64) / (self%n + other%n)
    self%squares = self%squares + other%squares + self%n * share * shift**2
    self%centre = self%centre + share * shift
    self%n = self%n + other%n
  end subroutine

  integer(int64) function samples(self)
    class(moments), intent(in) :: self
    samples = self%n
  end function

  real(real64) function mean(self)
    class(moments), intent(in) :: self
    mean = self%centre
  end function

  real(real64) function variance(self)
    class(moments), intent(in) :: self
    variance = 0
    if (self%n > 1) variance = self%squares / (self%n - 1)
  end function
end module
