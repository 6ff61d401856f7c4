program prime_length
  implicit none
  character(len=1000) :: s

  read (*, '(a)') s
  print '(a)', trim(merge('true ', 'false', is_prime(len_trim(s))))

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
end program prime_length
