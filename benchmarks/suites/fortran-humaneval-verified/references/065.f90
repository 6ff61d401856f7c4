program circular_shift
  implicit none
  integer :: x, shift, n
  integer, allocatable :: d(:)

  read (*, *) x
  read (*, *) shift
  d = digits_of(x)
  n = size(d)
  if (shift > n) then
    print '(*(i0))', d(n:1:-1)
  else
    print '(*(i0))', cshift(d, -shift)
  end if

contains

  function digits_of(number) result(list)
    integer, intent(in) :: number
    integer, allocatable :: list(:)
    character(len=12) :: written

    write (written, '(i0)') abs(number)
    list = index('123456789', characters(written))
  end function digits_of

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program circular_shift
