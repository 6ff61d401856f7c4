program get_row
  implicit none
  integer :: n, x, i, j, y, last
  character(len=1000) :: s
  character(len=200), allocatable :: w(:)

  read (*, *) n
  read (*, '(a)') s
  read (*, *) x
  do i = 0, n - 1
    last = index(trim(s) // ';', ';')
    w = words_of(s(:last - 1) // ' ')
    s = s(last + 1:)
    do j = size(w), 1, -1
      read (w(j), *) y
      if (y == x) write (*, '(a, i0, a, i0, a)', advance='no') '(', i, ',', j - 1, ') '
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
end program get_row
