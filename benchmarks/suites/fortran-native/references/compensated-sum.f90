program compensated_sum
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, i
  real(dp) :: x, total, lost, next

  read (*, *) n
  total = 0
  lost = 0
  do i = 1, n
    read (*, *) x
    next = total + x
    if (abs(total) >= abs(x)) then
      lost = lost + ((total - next) + x)
    else
      lost = lost + ((x - next) + total)
    end if
    total = next
  end do
  print *, total + lost
end program compensated_sum
