module integration
  use, intrinsic :: iso_c_binding
  use integrands, only: integrand
  implicit none
  private
  public :: integrate

  type :: box
    class(integrand), pointer :: f
  end type

  interface
    real(c_double) function quadrature(f, context, a, b, panels) bind(c)
      import
      type(c_funptr), value :: f
      type(c_ptr), value :: context
      real(c_double), value :: a, b
      integer(c_int), value :: panels
    end function
  end interface
contains
  recursive real(c_double) function integrate(f, a, b, panels) result(area)
    class(integrand), intent(inout), target :: f
    real(c_double), intent(in) :: a, b
    integer, intent(in) :: panels
    type(box), target :: context
    context%f => f
    area = quadrature(c_funloc(relay), c_loc(context), a, b, panels)
  end function

  recursive real(c_double) function relay(x, context) result(y) bind(c)
    real(c_double), value :: x
    type(c_ptr), value :: context
    type(box), pointer :: boxed
    call c_f_pointer(context, boxed)
    y = boxed%f%at(x)
  end function
end module
