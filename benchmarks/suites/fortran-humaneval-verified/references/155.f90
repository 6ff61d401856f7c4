program even_odd_count
  implicit none
  integer :: n
  integer, allocatable :: d(:)

  read (*, *) n
  d = digits_of(n)
  print '(*(i0, :, 1x))', count(mod(d, 2) == 0), count(mod(d, 2) == 1)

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
end program even_odd_count
