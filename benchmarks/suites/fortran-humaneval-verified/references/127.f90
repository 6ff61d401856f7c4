program intersection
  use, intrinsic :: iso_fortran_env, only: real64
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
    if (is_prime) is_prime = all([(mod(number, divisor) /= 0, divisor = 2, int(sqrt(real(number, real64))))])
  end function is_prime
end program intersection
