program pair_sums
  implicit none
  integer, allocatable :: a(:)
  integer :: n, i, total
  read *, n
  allocate(a(n))
  read *, a
  total = 0
  do i = 2, n
    total = ieor(total, iparity(a(i) + a(:i - 1)))
  end do
  print *, total
end program
