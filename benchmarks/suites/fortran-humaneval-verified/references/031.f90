program primality
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n

  read (*, *) n
  print '(a)', trim(merge('true ', 'false', is_prime(n)))

contains

  logical function is_prime(number)
    integer, intent(in) :: number
    integer :: divisor

    is_prime = number >= 2
    if (is_prime) is_prime = all([(mod(number, divisor) /= 0, divisor = 2, int(sqrt(real(number, real64))))])
  end function is_prime
end program primality
