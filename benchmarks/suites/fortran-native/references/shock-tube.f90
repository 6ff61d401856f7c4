program shock_tube
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, steps, step, i
  real(dp) :: ratio, lambda, state(3)
  real(dp), allocatable :: u(:, :), u1(:, :)

  read (*, *) n, steps, ratio, lambda
  allocate (u(3, n))
  do i = 1, n
    read (*, *) state
    u(:, i) = conserved(state)
  end do
  do step = 1, steps
    u1 = u + change(u)
    u = (u + u1 + change(u1)) / 2
  end do
  print *, (primitive(u(:, i)), i=1, n)

contains

  pure function conserved(w) result(q)
    real(dp), intent(in) :: w(3)
    real(dp) :: q(3)

    q = [w(1), w(1) * w(2), w(3) / (ratio - 1) + w(1) * w(2)**2 / 2]
  end function conserved

  pure function primitive(q) result(w)
    real(dp), intent(in) :: q(3)
    real(dp) :: w(3)

    w = [q(1), q(2) / q(1), (ratio - 1) * (q(3) - q(2)**2 / (2 * q(1)))]
  end function primitive

  pure function flux(w) result(f)
    real(dp), intent(in) :: w(3)
    real(dp) :: f(3)

    f = w(2) * conserved(w) + [0.0_dp, w(3), w(3) * w(2)]
  end function flux

  pure function hll(left, right) result(g)
    real(dp), intent(in) :: left(3), right(3)
    real(dp) :: g(3), c(2), sl, sr

    c = sqrt(ratio * [left(3) / left(1), right(3) / right(1)])
    sl = min(0.0_dp, left(2) - c(1), right(2) - c(2))
    sr = max(0.0_dp, left(2) + c(1), right(2) + c(2))
    g = (sr * flux(left) - sl * flux(right) + sl * sr * (conserved(right) - conserved(left))) / (sr - sl)
  end function hll

  elemental real(dp) function minmod(a, b)
    real(dp), intent(in) :: a, b

    minmod = max(0.0_dp, min(a, b)) + min(0.0_dp, max(a, b))
  end function minmod

  pure function change(q)
    real(dp), intent(in) :: q(3, n)
    real(dp) :: change(3, n), w(3, -1:n + 2), s(3, 0:n + 1), g(3, 0:n)
    integer :: k

    do k = 1, n
      w(:, k) = primitive(q(:, k))
    end do
    do k = 1, 2
      w(:, 1 - k) = w(:, k) * [1, -1, 1]
      w(:, n + k) = w(:, n + 1 - k) * [1, -1, 1]
    end do
    s = minmod(w(:, 0:n + 1) - w(:, -1:n), w(:, 1:n + 2) - w(:, 0:n + 1))
    do k = 0, n
      g(:, k) = hll(w(:, k) + s(:, k) / 2, w(:, k + 1) - s(:, k + 1) / 2)
    end do
    change = -lambda * (g(:, 1:) - g(:, :n - 1))
  end function change
end program shock_tube
