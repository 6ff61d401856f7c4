program count_up_to
  implicit none
  integer :: n, i

  read (*, *) n
  do i = 2, n - 1
    if (is_prime(i)) write (*, '(i0, 1x)', advance='no') i
  end do

contains

  logical function is_prime(number)
    integer, intent(in) :: number
    integer :: divisor

    is_prime = number >= 2
    divisor = 2
    do while (divisor * divisor <= number)
      if (mod(number, divisor) == 0) is_prime = .false.
      divisor = divisor + 1
    end do
  end function is_prime
end program count_up_to
