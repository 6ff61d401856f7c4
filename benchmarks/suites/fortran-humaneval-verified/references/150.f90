program x_or_y
  implicit none
  integer :: n, x, y

  read (*, *) n
  read (*, *) x
  read (*, *) y
  print '(i0)', merge(x, y, is_prime(n))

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
end program x_or_y
