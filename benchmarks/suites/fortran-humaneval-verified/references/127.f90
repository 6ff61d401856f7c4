program intersection
  implicit none
  integer :: a(2), b(2)

  read (*, *) a
  read (*, *) b
  print '(a)', trim(merge('YES', 'NO ', is_prime(min(a(2), b(2)) - max(a(1), b(1)))))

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
end program intersection
