program legacy_strides
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: m, n, k, i
  real(dp), allocatable :: a(:, :), w(:)

  read (*, *) m, n
  allocate (a(m, n))
  read (*, *) (a(i, :), i=1, m)
  k = min(m, n)
  do i = 2, m
    a(i, :) = a(i, :) + (i / 2 + 1.0_dp / i) / m * a(i - 1, n:1:-1)
  end do
  w = [(i / k + 0.75_dp * a(i, i), i=1, k)]
  a(m - k + 1:, n) = a(m - k + 1:, n) - w(k:1:-1) / 2
  print *, transpose(a)
end program legacy_strides
