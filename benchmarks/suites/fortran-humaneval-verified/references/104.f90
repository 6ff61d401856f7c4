program unique_digits
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(*(i0, :, 1x))', sorted(pack(a, [(all(mod(digits_of(a(i)), 2) == 1), i = 1, n)]))

contains

  function sorted(values) result(ordered)
    integer, intent(in) :: values(:)
    integer :: ordered(size(values)), at, from
    logical :: left(size(values))

    left = .true.
    do at = 1, size(values)
      from = minloc(values, dim=1, mask=left)
      ordered(at) = values(from)
      left(from) = .false.
    end do
  end function sorted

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
end program unique_digits
