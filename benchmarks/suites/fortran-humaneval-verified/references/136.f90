program largest_smallest_integers
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  if (any(a < 0)) then
    write (*, '(i0, 1x)', advance='no') maxval(a, mask=a < 0)
  else
    write (*, '(a, 1x)', advance='no') 'None'
  end if
  if (any(a > 0)) then
    print '(i0)', minval(a, mask=a > 0)
  else
    print '(a)', 'None'
  end if
end program largest_smallest_integers
