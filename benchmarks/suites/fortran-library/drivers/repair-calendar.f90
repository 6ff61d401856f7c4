program driver
  use, intrinsic :: iso_fortran_env, only: int64
  use calendar, only: date, day_number, weekday, seconds_between, add_months
  implicit none
  type(date) :: a, b, later
  integer :: queries, query, months, days, day
  integer(int64) :: seconds

  read *, queries
  do query = 1, queries
    read *, a%year, a%month, a%day, b%year, b%month, b%day, months
    days = day_number(a)
    day = weekday(a)
    seconds = seconds_between(a, b)
    later = add_months(a, months)
    print *, days, day, seconds, later%year, later%month, later%day
  end do
end program
