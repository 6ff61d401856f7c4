program special_filter
  implicit none
  integer :: n, i, total
  integer, allocatable :: a(:), d(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  total = 0
  do i = 1, n
    d = digits_of(a(i))
    if (a(i) > 10 .and. mod(d(1) * d(size(d)), 2) == 1) total = total + 1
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
end program special_filter
