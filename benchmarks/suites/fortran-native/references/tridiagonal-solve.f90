program tridiagonal_solve
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, i
  real(dp), allocatable :: a(:), b(:), c(:), d(:)

  read (*, *) n
  allocate (a(n), b(n), c(n), d(n))
  read (*, *) (a(i), b(i), c(i), d(i), i=1, n)
  do i = 2, n
    b(i) = b(i) - a(i) / b(i - 1) * c(i - 1)
    d(i) = d(i) - a(i) / b(i - 1) * d(i - 1)
  end do
  d(n) = d(n) / b(n)
  do i = n - 1, 1, -1
    d(i) = (d(i) - c(i) * d(i + 1)) / b(i)
  end do
  print *, d
end program tridiagonal_solve
