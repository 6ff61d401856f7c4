program driver
  use, intrinsic :: iso_fortran_env, only: int64
  use polynomials, only: polynomial, from_coefficients, operator(+), operator(-), operator(*), operator(==)
  implicit none
  type(polynomial) :: p, q, copy, unset
  integer(int64) :: c(20), s, x
  integer :: n
  logical :: same

  read *, n, c(:n)
  p = from_coefficients(c(:n))
  read *, n, c(:n)
  q = from_coefficients(c(:n))
  read *, s, x
  call show(unset)
  call show(p + q)
  call show(p - q)
  call show(p * q)
  call show(s * p)
  call show(p%derivative())
  call show(unset * p + q)
  same = p == q
  print *, same
  copy = p
  p = p * p
  call show(p)
  call show(copy)
contains
  subroutine show(r)
    type(polynomial), intent(in) :: r
    integer :: k, degree
    integer(int64) :: value
    degree = r%degree()
    value = r%at(x)
    print *, degree, value
    do k = 0, degree + 1
      value = r%coefficient(k)
      print *, value
    end do
  end subroutine
end program
