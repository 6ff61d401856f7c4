program sum_squares
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  do i = 1, n
    if (mod(i - 1, 3) == 0) then
      a(i) = a(i)**2
    else if (mod(i - 1, 4) == 0) then
      a(i) = a(i)**3
    end if
  end do
  print '(i0)', sum(a)
end program sum_squares
