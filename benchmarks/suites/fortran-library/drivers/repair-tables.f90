program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use tables, only: interval, lookup, integral
  implicit none
  real(real64) :: x(30), y(30), a, b, value, area
  integer :: n, queries, query, i

  read *, n, x(:n), y(:n), queries
  do query = 1, queries
    read *, a, b
    i = interval(x(:n), a)
    value = lookup(x(:n), y(:n), a)
    area = integral(x(:n), y(:n), a, b)
    print *, i, value, area
  end do
end program
