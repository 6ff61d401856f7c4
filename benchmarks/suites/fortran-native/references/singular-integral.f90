program singular_integral
  use iso_fortran_env, only: dp => real64
  implicit none
  real(dp), parameter :: inner = sqrt(5 - 2 * sqrt(10 / 7.0_dp)) / 3, outer = sqrt(5 + 2 * sqrt(10 / 7.0_dp)) / 3
  real(dp), parameter :: nodes(5) = [-outer, -inner, 0.0_dp, inner, outer]
  real(dp), parameter :: weights(5) = ([322, 322, 512, 322, 322] + [-13, 13, 0, 13, -13] * sqrt(70.0_dp)) / 900
  real(dp) :: p, w, b, a, h, term, total, x(5)
  integer :: k, panels

  read (*, *) p, w, b
  ! Up to a, the cosine's series converges at once and is integrated term by term.
  a = min(b, 1 / max(w, 1.0_dp))
  total = 0
  term = a**(p + 1)
  do k = 0, 24, 2
    total = total + term / (p + k + 1)
    term = -term * (w * a)**2 / ((k + 1) * (k + 2))
  end do
  panels = 1 + int(8 * (b - a) / a)
  h = (b - a) / panels
  do k = 1, panels
    x = a + h * (k - 0.5_dp + nodes / 2)
    total = total + h / 2 * sum(weights * x**p * cos(w * x))
  end do
  print *, total
end program singular_integral
