program fizz_buzz
  implicit none
  integer :: n, i, total

  read (*, *) n
  total = 0
  do i = 1, n - 1
    if (mod(i, 11) == 0 .or. mod(i, 13) == 0) total = total + count(digits_of(i) == 7)
  end do
  print '(i0)', total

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
end program fizz_buzz
