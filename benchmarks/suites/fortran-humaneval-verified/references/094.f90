program largest_prime_digit_sum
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
    divisor = 2
    do while (divisor * divisor <= number)
      if (mod(number, divisor) == 0) is_prime = .false.
      divisor = divisor + 1
    end do
  end function is_prime

  function digits_of(number) result(list)
    integer, intent(in) :: number
    integer, allocatable :: list(:)
    character(len=12) :: written
    integer :: at

    write (written, '(i0)') abs(number)
    list = [(iachar(written(at:at)) - iachar('0'), at = 1, len_trim(written))]
  end function digits_of
end program largest_prime_digit_sum
