program largest_prime_digit_sum
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(i0)', sum(digits_of(maxval(a, mask=[(is_prime(a(i)), i = 1, n)])))

contains

  logical function is_prime(number)
    integer, intent(in) :: number
    integer :: divisor

    is_prime = number >= 2
    if (is_prime) is_prime = all([(mod(number, divisor) /= 0, divisor = 2, int(sqrt(real(number, real64))))])
  end function is_prime

  function digits_of(number) result(list)
    integer, intent(in) :: number
    integer, allocatable :: list(:)
    character(len=12) :: written

    write (written, '(i0)') abs(number)
    list = index('123456789', characters(written))
  end function digits_of

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program largest_prime_digit_sum
