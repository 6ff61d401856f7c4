program sum_product
  implicit none
  integer, allocatable :: a(:)
  integer :: n

  read (*, *) n
  allocate (a(n))
  if (n /= 0) read (*, *) a
  print '(*(i0, :, 1x))', sum(a), product(a)
end program sum_product
