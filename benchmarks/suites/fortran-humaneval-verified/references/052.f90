program below_threshold
  implicit none
  integer :: n, threshold
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) threshold
  print '(a)', trim(merge('true ', 'false', all(a < threshold)))
end program below_threshold
