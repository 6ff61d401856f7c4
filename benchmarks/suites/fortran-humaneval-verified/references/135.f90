program can_arrange
  implicit none
  integer :: n, i, best
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  best = -1
  do i = 2, n
    if (a(i) < a(i - 1)) best = i - 1
  end do
  print '(i0)', best
end program can_arrange
