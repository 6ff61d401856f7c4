program remove_duplicates
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(*(i0, :, 1x))', pack(a, [(count(a == a(i)) == 1, i = 1, n)])
end program remove_duplicates
