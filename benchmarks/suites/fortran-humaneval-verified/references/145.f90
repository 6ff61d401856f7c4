program order_by_points
  implicit none
  integer :: n, i, k
  integer, allocatable :: a(:), d(:)
  logical, allocatable :: left(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  d = [(signed_digit_sum(a(i)), i = 1, n)]
  allocate (left(n), source=.true.)
  do i = 1, n
    k = minloc(d, dim=1, mask=left)
    write (*, '(i0, 1x)', advance='no') a(k)
    left(k) = .false.
  end do

contains

  integer function signed_digit_sum(number)
    integer, intent(in) :: number
    integer :: rest

    signed_digit_sum = 0
    rest = number
    do while (abs(rest) >= 10)
      signed_digit_sum = signed_digit_sum + abs(mod(rest, 10))
      rest = rest / 10
    end do
    signed_digit_sum = signed_digit_sum + rest
  end function signed_digit_sum
end program order_by_points
