program loop
  implicit none
  integer(8) :: n, i, total
  read *, n
  total = 0
  do i = 1, n
    total = mod(total + i * i, 1000003_8)
  end do
  print *, total
end program loop
