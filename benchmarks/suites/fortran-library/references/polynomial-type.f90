module polynomials
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  private
  public :: polynomial, from_coefficients, operator(+), operator(-), operator(*), operator(==)

  type :: polynomial
    integer(int64), allocatable, private :: c(:)
  contains
    procedure :: degree, coefficient, at, derivative
  end type

  interface operator(+)
    module procedure plus
  end interface
  interface operator(-)
    module procedure minus
  end interface
  interface operator(*)
    module procedure times, scaled
  end interface
  interface operator(==)
    module procedure equal
  end interface
contains
  pure type(polynomial) function from_coefficients(c) result(p)
    integer(int64), intent(in) :: c(:)
    allocate (p%c, source=c(:findloc(c /= 0, .true., 1, back=.true.)))
  end function

  pure integer function degree(p)
    class(polynomial), intent(in) :: p
    degree = -1
    if (allocated(p%c)) degree = size(p%c) - 1
  end function

  pure integer(int64) function coefficient(p, k)
    class(polynomial), intent(in) :: p
    integer, intent(in) :: k
    coefficient = 0
    if (k >= 0 .and. k <= p%degree()) coefficient = p%c(k + 1)
  end function

  pure integer(int64) function at(p, x)
    class(polynomial), intent(in) :: p
    integer(int64), intent(in) :: x
    integer :: k
    at = 0
    do k = p%degree(), 0, -1
      at = at * x + p%c(k + 1)
    end do
  end function

  pure type(polynomial) function derivative(p)
    class(polynomial), intent(in) :: p
    integer :: k
    derivative = from_coefficients([(k * p%c(k + 1), k = 1, p%degree())])
  end function

  pure type(polynomial) function plus(p, q)
    type(polynomial), intent(in) :: p, q
    integer :: k
    plus = from_coefficients([(p%coefficient(k) + q%coefficient(k), k = 0, max(p%degree(), q%degree()))])
  end function

  pure type(polynomial) function minus(p, q)
    type(polynomial), intent(in) :: p, q
    minus = p + (-1_int64) * q
  end function

  pure type(polynomial) function scaled(s, p)
    integer(int64), intent(in) :: s
    type(polynomial), intent(in) :: p
    scaled = from_coefficients([s]) * p
  end function

  pure type(polynomial) function times(p, q)
    type(polynomial), intent(in) :: p, q
    integer(int64) :: c(0:p%degree() + q%degree() + 2)
    integer :: i, j
    c = 0
    do i = 0, p%degree()
      do j = 0, q%degree()
        c(i + j) = c(i + j) + p%c(i + 1) * q%c(j + 1)
      end do
    end do
    times = from_coefficients(c)
  end function

  pure logical function equal(p, q)
    type(polynomial), intent(in) :: p, q
    equal = degree(p - q) == -1
  end function
end module
