program least_squares
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: m, n, i, j, k
  real(dp), allocatable :: a(:, :), v(:), x(:)

  read (*, *) m, n
  allocate (a(m, n + 1), v(m), x(n))
  read (*, *) (a(i, :), i=1, m)
  do k = 1, n  ! Householder reflections, applied to b too
    v(k:) = a(k:, k)
    v(k) = v(k) + sign(norm2(v(k:)), v(k))
    v(k:) = v(k:) / norm2(v(k:))
    do j = k, n + 1
      a(k:, j) = a(k:, j) - 2 * dot_product(v(k:), a(k:, j)) * v(k:)
    end do
  end do
  do k = n, 1, -1
    x(k) = (a(k, n + 1) - dot_product(a(k, k + 1:n), x(k + 1:))) / a(k, k)
  end do
  print *, x, sqrt(sum(a(n + 1:, n + 1)**2))
end program least_squares
