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
    integer :: at

    write (written, '(i0)') abs(number)
    list = [(iachar(written(at:at)) - iachar('0'), at = 1, len_trim(written))]
  end function digits_of
end program even_odd_count
