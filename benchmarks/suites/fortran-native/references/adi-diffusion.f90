program adi_diffusion
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: m, n, steps, step, i, j
  real(dp) :: a, b, top, bottom
  real(dp), allocatable :: u(:, :), w(:, :)

  read (*, *) m, n, steps, a, b, top, bottom
  allocate (u(m, n))
  read (*, *) (u(i, :), i=1, m)
  do step = 1, steps
    w = u + b * (eoshift(u, -1, u(:, 1), 2) - 2 * u + eoshift(u, 1, u(:, n), 2))
    w(1, :) = w(1, :) + a * top
    w(m, :) = w(m, :) + a * bottom
    do j = 1, n
      call solve(w(:, j), a, 0.0_dp)
    end do
    u = w + a * (eoshift(w, -1, top, 1) - 2 * w + eoshift(w, 1, bottom, 1))
    do i = 1, m
      call solve(u(i, :), b, b)
    end do
  end do
  print *, transpose(u)

contains

  ! The matrix has 1 + 2r on its diagonal, less `relief` at each end, and -r beside it.
  subroutine solve(x, r, relief)
    real(dp), intent(inout) :: x(:)
    real(dp), intent(in) :: r, relief
    real(dp) :: d(size(x))
    integer :: k, last

    last = size(x)
    d = 1 + 2 * r
    d(1) = d(1) - relief
    d(last) = d(last) - relief
    do k = 2, last
      d(k) = d(k) - r * r / d(k - 1)
      x(k) = x(k) + r * x(k - 1) / d(k - 1)
    end do
    x(last) = x(last) / d(last)
    do k = last - 1, 1, -1
      x(k) = (x(k) + r * x(k + 1)) / d(k)
    end do
  end subroutine solve
end program adi_diffusion
