program add
  implicit none
  integer :: x, y

  read (*, *) x
  read (*, *) y
  print '(i0)', x + y
end program add
