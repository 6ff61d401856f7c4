program move_one_ball
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(a)', trim(merge('true ', 'false', count(a > cshift(a, 1)) <= 1))
end program move_one_ball
