program prime_fib
  use, intrinsic :: iso_fortran_env, only: real64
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
    if (is_prime) is_prime = all([(mod(number, divisor) /= 0, divisor = 2, int(sqrt(real(number, real64))))])
  end function is_prime
end program prime_fib
