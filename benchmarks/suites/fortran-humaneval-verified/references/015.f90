program string_sequence
  implicit none
  integer :: n, i

  read (*, *) n
  print '(*(i0, :, 1x))', (i, i = 0, n)
end program string_sequence
