program search
  implicit none
  integer :: n, i, best
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  best = -1
  do i = 1, n
    if (count(a == i) >= i) best = i
  end do
  print '(i0)', best
end program search
