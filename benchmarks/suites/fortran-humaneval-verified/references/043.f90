program pairs_sum_to_zero
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(a)', trim(merge('true ', 'false', any([(any(a(i) + a(:i - 1) == 0), i = 1, n)])))
end program pairs_sum_to_zero
