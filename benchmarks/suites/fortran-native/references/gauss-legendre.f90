program gauss_legendre
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, i, k, step
  real(dp) :: a, b, x, p, previous, older, slope

  read (*, *) n, a, b
  do i = 1, n
    x = -cos(acos(-1.0_dp) * (i - 0.25_dp) / (n + 0.5_dp))
    do step = 1, 10
      p = 1
      previous = 0
      do k = 1, n
        older = previous
        previous = p
        p = ((2 * k - 1) * x * previous - (k - 1) * older) / k
      end do
      slope = n * (x * p - previous) / (x * x - 1)
      x = x - p / slope
    end do
    print *, (a + b) / 2 + (b - a) / 2 * x, (b - a) / ((1 - x * x) * slope**2)
  end do
end program gauss_legendre
