program total_match
  implicit none
  integer :: n, m, i
  character(len=200), allocatable :: a(:), b(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) m
  allocate (b(m))
  read (*, *) b
  if (sum(len_trim(a)) > sum(len_trim(b))) a = b
  print '(*(a, :, 1x))', (trim(a(i)), i = 1, size(a))
end program total_match
