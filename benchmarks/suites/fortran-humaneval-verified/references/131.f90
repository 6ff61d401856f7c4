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
    integer :: at

    write (written, '(i0)') abs(number)
    list = [(iachar(written(at:at)) - iachar('0'), at = 1, len_trim(written))]
  end function digits_of
end program odd_digit_product
