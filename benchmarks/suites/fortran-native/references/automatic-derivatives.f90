program automatic_derivatives
  use iso_fortran_env, only: dp => real64
  implicit none
  type :: jet
    real(dp) :: f, d1 = 0, d2 = 0
  end type jet
  character(401) :: expression
  real(dp), allocatable :: x(:)
  integer :: n, i

  read (*, '(a)') expression
  read (*, *) n
  allocate (x(n))
  read (*, *) x
  do i = 1, n
    print *, evaluate(x(i))
  end do

contains

  type(jet) function evaluate(at)
    real(dp), intent(in) :: at
    type(jet) :: stack(0:200), b
    character(:), allocatable :: token
    integer :: top, start

    stack = jet(0)
    top = 0
    start = 1
    do while (start <= len_trim(expression))
      token = expression(start:start + index(expression(start:), ' ') - 2)
      start = start + len(token) + 1
      b = stack(top)
      select case (token)
      case ('+', '-')
        if (token == '-') b = times(jet(-1), b)
        top = top - 1
        stack(top) = jet(stack(top)%f + b%f, stack(top)%d1 + b%d1, stack(top)%d2 + b%d2)
      case ('*', '/')
        if (token == '/') b = chain(b, 1 / b%f, -1 / b%f**2, 2 / b%f**3)
        top = top - 1
        stack(top) = times(stack(top), b)
      case ('neg')
        stack(top) = times(jet(-1), b)
      case ('sin')
        stack(top) = chain(b, sin(b%f), cos(b%f), -sin(b%f))
      case ('cos')
        stack(top) = chain(b, cos(b%f), -sin(b%f), -cos(b%f))
      case ('exp')
        stack(top) = chain(b, exp(b%f), exp(b%f), exp(b%f))
      case ('log')
        stack(top) = chain(b, log(b%f), 1 / b%f, -1 / b%f**2)
      case ('sqrt')
        stack(top) = chain(b, sqrt(b%f), 0.5_dp / sqrt(b%f), -0.25_dp / sqrt(b%f)**3)
      case ('x')
        top = top + 1
        stack(top) = jet(at, 1)
      case default
        top = top + 1
        stack(top) = jet(0)
        read (token, *) stack(top)%f
      end select
    end do
    evaluate = stack(1)
  end function evaluate

  pure type(jet) function times(a, b)
    type(jet), intent(in) :: a, b

    times = jet(a%f * b%f, a%d1 * b%f + a%f * b%d1, a%d2 * b%f + 2 * a%d1 * b%d1 + a%f * b%d2)
  end function times

  ! g(a), from g and its two derivatives at a%f
  pure type(jet) function chain(a, g, g1, g2)
    type(jet), intent(in) :: a
    real(dp), intent(in) :: g, g1, g2

    chain = jet(g, g1 * a%d1, g2 * a%d1**2 + g1 * a%d2)
  end function chain
end program automatic_derivatives
