program add_elements
  implicit none
  integer :: n, k
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) k
  print '(i0)', sum(a(:k), mask=abs(a(:k)) < 100)
end program add_elements
