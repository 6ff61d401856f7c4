program count_up_to
  use, intrinsic :: iso_fortran_env, only: real64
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
    if (is_prime) is_prime = all([(mod(number, divisor) /= 0, divisor = 2, int(sqrt(real(number, real64))))])
  end function is_prime
end program count_up_to
