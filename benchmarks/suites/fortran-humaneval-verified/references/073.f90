program smallest_change
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(i0)', count(a /= a(n:1:-1)) / 2
end program smallest_change
