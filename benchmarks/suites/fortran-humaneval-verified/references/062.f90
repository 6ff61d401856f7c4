program derivative
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(*(i0, :, 1x))', (i * a(i + 1), i = 1, n - 1)
end program derivative
