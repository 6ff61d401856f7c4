module integrands
  use, intrinsic :: iso_c_binding, only: c_double
  implicit none

  type, abstract :: integrand
  contains
    procedure(evaluation), deferred :: at
  end type

  abstract interface
    function evaluation(self, x) result(y)
      import :: integrand, c_double
      class(integrand), intent(inout) :: self
      real(c_double), intent(in) :: x
      real(c_double) :: y
    end function
  end interface
end module
