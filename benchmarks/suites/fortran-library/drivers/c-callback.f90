module driver_integrands
  use, intrinsic :: iso_c_binding, only: c_double
  use integrands, only: integrand
  use integration, only: integrate
  implicit none
  type, extends(integrand) :: wave
    real(c_double) :: rate
    integer :: depth, panels, calls = 0
  contains
    procedure :: at => wave_at
  end type
contains
  recursive function wave_at(self, x) result(y)
    class(wave), intent(inout) :: self
    real(c_double), intent(in) :: x
    real(c_double) :: y
    type(wave), target :: inner
    self%calls = self%calls + 1
    y = 2 + cos(self%rate * x)
    if (self%depth == 1) return
    inner = wave(self%rate + x, self%depth - 1, self%panels + 1)
    y = y * integrate(inner, 0.0_c_double, x, inner%panels)
  end function
end module

program driver
  use, intrinsic :: iso_c_binding, only: c_long
  use driver_integrands
  implicit none
  interface
    integer(c_long) function quadrature_uses() bind(c)
      import
    end function
  end interface
  type(wave), target :: f
  real(c_double) :: a, b, area

  read *, f%rate, f%depth, f%panels, a, b
  area = integrate(f, a, b, f%panels)
  print *, area, f%calls, quadrature_uses()
end program
