program change_base
  implicit none
  integer :: x, base
  character(len=:), allocatable :: text

  read (*, *) x
  read (*, *) base
  text = ''
  do
    text = achar(iachar('0') + mod(x, base)) // text
    x = x / base
    if (x == 0) exit
  end do
  print '(a)', text
end program change_base
