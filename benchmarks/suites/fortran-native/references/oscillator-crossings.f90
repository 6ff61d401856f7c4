program oscillator_crossings
  use iso_fortran_env, only: dp => real64
  implicit none
  integer, parameter :: order = 16
  real(dp), parameter :: h = 1 / 128.0_dp
  real(dp) :: mu, x(0:order), v(0:order), square(0:order), t, s
  integer :: remaining, j

  read (*, *) mu, x(0), v(0), remaining
  t = 0
  do while (remaining > 0)
    do j = 0, order - 1  ! the Taylor coefficients at t
      square(j) = sum(x(0:j) * x(j:0:-1))
      x(j + 1) = v(j) / (j + 1)
      v(j + 1) = (mu * (v(j) - sum(square(0:j) * v(j:0:-1))) - x(j)) / (j + 1)
    end do
    if (x(0) < 0 .and. series(x, h) >= 0) then
      s = h / 2
      do j = 1, 8
        s = s - series(x, s) / series(v, s)
      end do
      print *, t + s, series(v, s)
      remaining = remaining - 1
    end if
    x(0) = series(x, h)
    v(0) = series(v, h)
    t = t + h
  end do

contains

  pure real(dp) function series(c, at)
    real(dp), intent(in) :: c(0:order), at
    integer :: i

    series = 0
    do i = order, 0, -1
      series = series * at + c(i)
    end do
  end function series
end program oscillator_crossings
