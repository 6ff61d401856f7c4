program fruit_distribution
  implicit none
  character(len=1000) :: s
  integer :: n, i, k
  character(len=200), allocatable :: w(:)

  read (*, '(a)') s
  read (*, *) n
  w = words_of(s)
  do i = 1, size(w)
    if (verify(trim(w(i)), '0123456789') /= 0) cycle
    read (w(i), *) k
    n = n - k
  end do
  print '(i0)', n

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
end program fruit_distribution
