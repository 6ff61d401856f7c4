program pluck
  implicit none
  integer :: n, k
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  k = minloc(a, dim=1, mask=mod(a, 2) == 0)
  if (k > 0) print '(*(i0, :, 1x))', a(k), k - 1
end program pluck
