program stable_variance
  use iso_fortran_env, only: dp => real64
  implicit none
  real(dp) :: x(301), mean
  integer :: n, status

  n = 0
  do
    read (*, *, iostat=status) x(n + 1)
    if (status /= 0) exit
    n = n + 1
  end do
  mean = sum(x(:n)) / n
  print *, n, mean, sum((x(:n) - mean)**2) / (n - 1)
end program stable_variance
