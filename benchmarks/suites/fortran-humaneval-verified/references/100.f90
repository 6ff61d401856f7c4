program make_a_pile
  implicit none
  integer :: n, i

  read (*, *) n
  print '(*(i0, :, 1x))', (n + 2 * i, i = 0, n - 1)
end program make_a_pile
