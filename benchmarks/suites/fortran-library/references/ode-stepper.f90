module multistep
  use ode_base
  implicit none
  private

  type, extends(stepper), public :: adams2
    real(wp), allocatable, private :: slope(:)
    real(wp), private :: h = 0
  contains
    procedure :: step, reset
  end type
contains
  subroutine step(self, system, t, y, h)
    class(adams2), intent(inout) :: self
    class(ode_system), intent(inout) :: system
    real(wp), intent(inout) :: t, y(:)
    real(wp), intent(in) :: h
    real(wp) :: f(size(y))
    call system%slope(t, y, f)
    y = y + h * f
    if (allocated(self%slope)) y = y + h * h / (2 * self%h) * (f - self%slope)
    t = t + h
    self%slope = f
    self%h = h
  end subroutine

  subroutine reset(self)
    class(adams2), intent(inout) :: self
    if (allocated(self%slope)) deallocate (self%slope)
  end subroutine
end module
