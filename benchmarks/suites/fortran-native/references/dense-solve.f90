program dense_solve
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, m, i, k, p
  real(dp), allocatable :: a(:, :)

  read (*, *) n, m
  allocate (a(n, n + m))
  read (*, *) (a(i, :n), i=1, n)
  read (*, *) (a(i, n + 1:), i=1, n)
  do k = 1, n
    p = k - 1 + maxloc(abs(a(k:, k)), 1)
    if (p /= k) a([k, p], :) = a([p, k], :)
    do i = k + 1, n
      a(i, k:) = a(i, k:) - a(i, k) / a(k, k) * a(k, k:)
    end do
  end do
  do k = n, 1, -1
    a(k, n + 1:) = (a(k, n + 1:) - matmul(a(k, k + 1:n), a(k + 1:n, n + 1:))) / a(k, k)
  end do
  print *, (a(i, n + 1:), i=1, n)
end program dense_solve
