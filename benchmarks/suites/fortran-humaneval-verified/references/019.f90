program sort_numbers
  implicit none
  character(len=5), parameter :: names(*) = [character(len=5) :: 'zero', 'one', 'two', 'three', 'four', 'five', &
      'six', 'seven', 'eight', 'nine']
  character(len=1000) :: s
  integer :: i, j
  character(len=200), allocatable :: w(:)

  read (*, '(a)') s
  w = words_of(s)
  do i = 1, size(names)
    do j = 1, count(w == names(i))
      write (*, '(a, 1x)', advance='no') trim(names(i))
    end do
  end do

contains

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
end program sort_numbers
