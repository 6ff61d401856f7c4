program count_nums
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(i0)', count([(signed_digit_sum(a(i)) > 0, i = 1, n)])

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
end program count_nums
