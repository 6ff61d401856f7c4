program below_zero
  implicit none
  integer :: n, i, total
  integer, allocatable :: a(:)
  logical :: ok

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  total = 0
  ok = .false.
  do i = 1, n
    total = total + a(i)
    if (total < 0) ok = .true.
  end do
  print '(a)', trim(merge('true ', 'false', ok))
end program below_zero
