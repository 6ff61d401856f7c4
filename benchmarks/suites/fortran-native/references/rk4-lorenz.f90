program rk4_lorenz
  use iso_fortran_env, only: dp => real64
  implicit none
  real(dp) :: sigma, rho, beta, h
  real(dp), dimension(3) :: u, k1, k2, k3, k4
  integer :: n, step

  read (*, *) sigma, rho, beta, u, h, n
  do step = 1, n
    k1 = rate(u)
    k2 = rate(u + h / 2 * k1)
    k3 = rate(u + h / 2 * k2)
    k4 = rate(u + h * k3)
    u = u + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
  end do
  print *, u

contains

  pure function rate(v)
    real(dp), intent(in) :: v(3)
    real(dp) :: rate(3)

    rate = [sigma * (v(2) - v(1)), v(1) * (rho - v(3)) - v(2), v(1) * v(2) - beta * v(3)]
  end function rate
end program rk4_lorenz
