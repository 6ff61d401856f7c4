program odd_digit_product
  implicit none
  integer :: n
  integer, allocatable :: d(:)

  read (*, *) n
  d = digits_of(n)
  d = pack(d, mod(d, 2) == 1)
  print '(i0)', merge(product(d), 0, size(d) > 0)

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
end program odd_digit_product
