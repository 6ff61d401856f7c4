program even_odd_palindrome
  implicit none
  integer :: tally(0:1)
  integer :: n, i
  integer, allocatable :: d(:)

  read (*, *) n
  tally = 0
  do i = 1, n
    d = digits_of(i)
    if (all(d == d(size(d):1:-1))) tally(mod(i, 2)) = tally(mod(i, 2)) + 1
  end do
  print '(*(i0, :, 1x))', tally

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
end program even_odd_palindrome
