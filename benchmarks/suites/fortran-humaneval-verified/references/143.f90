program words_in_sentence
  use, intrinsic :: iso_fortran_env, only: real64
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
    if (is_prime) is_prime = all([(mod(number, divisor) /= 0, divisor = 2, int(sqrt(real(number, real64))))])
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
