program monotonic
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(a)', trim(merge('true ', 'false', all(a(2:) >= a(:n - 1)) .or. all(a(2:) <= a(:n - 1))))
end program monotonic
