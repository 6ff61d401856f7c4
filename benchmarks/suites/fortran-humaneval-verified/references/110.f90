program exchange
  implicit none
  integer :: n, m
  integer, allocatable :: a(:), b(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) m
  allocate (b(m))
  read (*, *) b
  print '(a)', trim(merge('YES', 'NO ', count(mod(a, 2) /= 0) <= count(mod(b, 2) == 0)))
end program exchange
