module tables
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: interval, lookup, integral
contains
  ! The largest i in 1..size(x)-1 with x(i) <= t, or 1 if there is none.
  integer function interval(x, t) result(low)
    real(real64), intent(in) :: x(:), t
    integer :: high, middle
    low = 1
    high = size(x)
    do while (high - low > 1)
      middle = (low + high) / 2
      if (x(middle) <= t) then
        low = middle
      else
        high = middle
      end if
    end do
  end function

  ! The broken line through the points (x, y), at t. Outside the table it keeps the value of the nearer end.
  real(real64) function lookup(x, y, t)
    real(real64), intent(in) :: x(:), y(:), t
    real(real64) :: w
    integer :: i
    i = interval(x, t)
    w = (t - x(i)) / (x(i + 1) - x(i))
    w = max(0.0_real64, min(1.0_real64, w))
    lookup = (1 - w) * y(i) + w * y(i + 1)
  end function

  ! The integral of lookup(x, y, t) over t from a to b, for any a and b.
  real(real64) function integral(x, y, a, b)
    real(real64), intent(in) :: x(:), y(:), a, b
    real(real64) :: left, last
    real(real64) :: total
    integer :: i
    total = 0
    left = min(a, b)
    last = max(a, b)
    do i = 1, size(x)
      if (x(i) <= left .or. x(i) >= last) cycle
      total = total + (x(i) - left) * (lookup(x, y, left) + y(i)) / 2
      left = x(i)
    end do
    total = total + (last - left) * (lookup(x, y, left) + lookup(x, y, last)) / 2
    integral = merge(total, -total, a <= b)
  end function
end module
