program rolling_max
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(*(i0, :, 1x))', (maxval(a(:i)), i = 1, n)
end program rolling_max
