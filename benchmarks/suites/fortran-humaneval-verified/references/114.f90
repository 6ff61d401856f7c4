program min_sub_array_sum
  implicit none
  integer :: n, i, j
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(i0)', minval([((sum(a(i:j)), j = i, n), i = 1, n)])
end program min_sub_array_sum
