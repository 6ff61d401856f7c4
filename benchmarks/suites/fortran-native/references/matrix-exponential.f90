program matrix_exponential
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, i, k, squarings
  real(dp), allocatable :: a(:, :), term(:, :), e(:, :)

  read (*, *) n
  allocate (a(n, n), term(n, n), source=0.0_dp)
  read (*, *) (a(i, :), i=1, n)
  squarings = max(0, exponent(maxval(sum(abs(a), 1))))
  a = scale(a, -squarings)
  do i = 1, n
    term(i, i) = 1
  end do
  e = term
  do k = 1, 20
    term = matmul(term, a) / k
    e = e + term
  end do
  do k = 1, squarings
    e = matmul(e, e)
  end do
  print *, transpose(e)
end program matrix_exponential
