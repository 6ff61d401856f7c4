program will_it_fly
  implicit none
  integer :: n, limit
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) limit
  print '(a)', trim(merge('true ', 'false', all(a == a(n:1:-1)) .and. sum(a) <= limit))
end program will_it_fly
