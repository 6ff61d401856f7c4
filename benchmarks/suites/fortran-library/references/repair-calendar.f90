module calendar
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  private
  public :: date, day_number, weekday, seconds_between, add_months

  type :: date
    integer :: year, month, day
  end type
contains
  integer function month_length(year, month)
    integer, intent(in) :: year, month
    integer, parameter :: lengths(12) = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    logical :: leap
    leap = mod(year, 4) == 0 .and. (mod(year, 100) /= 0 .or. mod(year, 400) == 0)
    month_length = lengths(month)
    if (leap .and. month == 2) month_length = 29
  end function

  ! Days since 1 January 1970, negative before it.
  integer function day_number(d)
    type(date), intent(in) :: d
    integer :: past, month
    past = d%year - 1
    day_number = 365 * past + past / 4 - past / 100 + past / 400 + d%day - 719163
    do month = 1, d%month - 1
      day_number = day_number + month_length(d%year, month)
    end do
  end function

  ! 1 for Monday, up to 7 for Sunday.
  integer function weekday(d)
    type(date), intent(in) :: d
    weekday = modulo(day_number(d) + 3, 7) + 1
  end function

  ! Seconds from the start of a to the start of b. Every day has 86400.
  integer(int64) function seconds_between(a, b)
    type(date), intent(in) :: a, b
    seconds_between = 86400 * int(day_number(b) - day_number(a), int64)
  end function

  ! The same day n months later (earlier if n < 0), or the last day of that month if it has no such day.
  type(date) function add_months(d, n) result(later)
    type(date), intent(in) :: d
    integer, intent(in) :: n
    integer :: months
    months = 12 * d%year + d%month - 1 + n
    later%year = months / 12
    later%month = mod(months, 12) + 1
    later%day = min(d%day, month_length(later%year, later%month))
  end function
end module
