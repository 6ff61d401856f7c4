program next_smallest
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  if (any(a > minval(a))) then
    print '(i0)', minval(a, mask=a > minval(a))
  else
    print '(a)', 'None'
  end if
end program next_smallest
