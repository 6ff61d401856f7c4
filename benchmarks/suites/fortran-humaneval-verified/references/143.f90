program words_in_sentence
  implicit none
  character(len=1000) :: s
  integer :: i
  character(len=200), allocatable :: w(:)

  read (*, '(a)') s
  w = words_of(s)
  do i = 1, size(w)
    if (is_prime(len_trim(w(i)))) write (*, '(a, 1x)', advance='no') trim(w(i))
  end do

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

  function words_of(line) result(list)
    character(len=*), intent(in) :: line
    character(len=200), allocatable :: list(:)
    character(len=len(line)) :: rest
    integer :: gap

    list = [character(len=200) ::]
    rest = adjustl(line)
    do while (rest /= '')
      gap = index(rest, ' ')
      list = [character(len=200) :: list, rest(:gap)]
      rest = adjustl(rest(gap:))
    end do
  end function words_of
end program words_in_sentence
