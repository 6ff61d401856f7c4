program solve
  implicit none
  integer :: n

  read (*, *) n
  print '(b0)', sum(digits_of(n))

contains

  function digits_of(number) result(list)
    integer, intent(in) :: number
    integer, allocatable :: list(:)
    character(len=12) :: written
    integer :: at

    write (written, '(i0)') abs(number)
    list = [(iachar(written(at:at)) - iachar('0'), at = 1, len_trim(written))]
  end function digits_of
end program solve
