program add
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(i0)', sum(a(2::2), mask=mod(a(2::2), 2) == 0)
end program add
