program parse_music
  implicit none
  character(len=1000) :: s
  integer :: i
  character(len=200), allocatable :: w(:)

  read (*, '(a)') s
  w = words_of(s)
  do i = 1, size(w)
    select case (w(i))
    case ('o')
      write (*, '(i0, 1x)', advance='no') 4
    case ('o|')
      write (*, '(i0, 1x)', advance='no') 2
    case ('.|')
      write (*, '(i0, 1x)', advance='no') 1
    end select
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
end program parse_music
