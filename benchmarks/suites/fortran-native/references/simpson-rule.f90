program simpson_rule
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, m
  real(dp) :: a, b, h, total
  real(dp), allocatable :: y(:)

  read (*, *) n, a, b
  allocate (y(0:n))
  read (*, *) y
  h = (b - a) / n
  m = n - 3 * mod(n, 2)
  total = h / 3 * sum(y(0:m - 2:2) + 4 * y(1:m - 1:2) + y(2:m:2))
  if (m < n) total = total + 3 * h / 8 * dot_product([1, 3, 3, 1], y(m:))
  print *, total
end program simpson_rule
