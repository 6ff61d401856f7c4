program remainders
  implicit none
  integer(8), allocatable :: answers(:)
  integer(8) :: a, b, left, right
  integer :: cases, q, i, j
  read *, cases
  do i = 1, cases
    read *, a, b, q
    allocate(answers(q))
    do j = 1, q
      read *, left, right
      answers(j) = differing(right + 1) - differing(left)
    end do
    print *, answers
    deallocate(answers)
  end do
contains
  ! Of the numbers from 0 to n - 1. The two remainders agree on the first max(a, b) of each period.
  integer(8) function differing(n)
    integer(8), intent(in) :: n
    integer(8) :: period
    period = a
    do while (mod(period, b) /= 0)
      period = period + a
    end do
    differing = n / period * (period - max(a, b)) + max(0_8, mod(n, period) - max(a, b))
  end function
end program
