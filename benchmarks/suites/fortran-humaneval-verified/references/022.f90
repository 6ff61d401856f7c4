program filter_integers
  implicit none
  integer :: n, i
  character(len=1000) :: s
  character(len=:), allocatable :: text
  character(len=200), allocatable :: w(:)

  read (*, *) n
  read (*, '(a)') s
  w = words_of(s)
  do i = 1, n
    text = trim(w(i))
    if (scan(text, '+-') == 1) text = text(2:)
    if (text /= '' .and. verify(text, '0123456789') == 0) write (*, '(a, 1x)', advance='no') trim(w(i))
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
end program filter_integers
