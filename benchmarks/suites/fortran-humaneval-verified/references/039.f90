program prime_fib
  implicit none
  integer :: n, p, q

  read (*, *) n
  p = 1
  q = 1
  do while (n > 0)
    q = p + q
    p = q - p
    if (is_prime(q)) n = n - 1
  end do
  print '(i0)', q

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
end program prime_fib
