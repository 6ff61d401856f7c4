program cubic_spline
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, m, i, k
  real(dp), allocatable :: x(:), y(:), t(:), h(:), slope(:), diagonal(:), bend(:)
  real(dp) :: u, linear, cubic

  read (*, *) n, m
  allocate (x(n), y(n), t(m), diagonal(n), bend(n), source=0.0_dp)
  read (*, *) x, y, t
  h = x(2:) - x(:n - 1)
  slope = (y(2:) - y(:n - 1)) / h
  do i = 2, n - 1
    diagonal(i) = 2 * (h(i - 1) + h(i))
    bend(i) = 6 * (slope(i) - slope(i - 1))
    if (i == 2) cycle
    diagonal(i) = diagonal(i) - h(i - 1)**2 / diagonal(i - 1)
    bend(i) = bend(i) - h(i - 1) * bend(i - 1) / diagonal(i - 1)
  end do
  do i = n - 1, 2, -1
    bend(i) = (bend(i) - h(i) * bend(i + 1)) / diagonal(i)
  end do
  do k = 1, m
    i = 1 + count(x(2:n - 1) <= t(k))
    u = t(k) - x(i)
    linear = slope(i) - h(i) * (2 * bend(i) + bend(i + 1)) / 6
    cubic = (bend(i + 1) - bend(i)) / (6 * h(i))
    print *, y(i) + u * (linear + u * (bend(i) / 2 + u * cubic)), linear + u * (bend(i) + 3 * u * cubic)
  end do
end program cubic_spline
