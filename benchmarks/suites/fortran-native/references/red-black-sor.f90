program red_black_sor
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: m, n, sweeps, sweep, colour, i, j
  real(dp) :: omega
  real(dp), allocatable :: u(:, :), f(:, :)

  read (*, *) m, n, sweeps, omega
  allocate (u(m, n), f(m, n))
  read (*, *) (u(i, :), i=1, m), (f(i, :), i=1, m)
  do sweep = 1, sweeps
    do colour = 0, 1
      do j = 2, n - 1
        do i = 2 + mod(j + colour, 2), m - 1, 2
          u(i, j) = u(i, j) + omega * residual(i, j) / 4
        end do
      end do
    end do
  end do
  print *, (u(i, 2:n - 1), i=2, m - 1), maxval([((abs(residual(i, j)), i=2, m - 1), j=2, n - 1)])

contains

  pure real(dp) function residual(p, q)
    integer, intent(in) :: p, q

    residual = u(p - 1, q) + u(p + 1, q) + u(p, q - 1) + u(p, q + 1) - 4 * u(p, q) - f(p, q)
  end function residual
end program red_black_sor
