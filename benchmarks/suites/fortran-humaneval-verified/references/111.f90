program histogram
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=12) :: written
  character(len=1000) :: s
  integer :: i
  integer, allocatable :: d(:)
  character(len=:), allocatable :: text

  read (*, '(a)') s
  d = [(occurrences(s, lower(i:i)), i = 1, len(lower))]
  text = ''
  do i = 1, size(d)
    if (d(i) == 0 .or. d(i) < maxval(d)) cycle
    if (text /= '') text = text // ', '
    write (written, '(i0)') d(i)
    text = text // "'" // lower(i:i) // "': " // trim(written)
  end do
  print '(a)', '{' // text // '}'

contains

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set

    occurrences = count(index(set, characters(string)) /= 0)
  end function occurrences

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program histogram
