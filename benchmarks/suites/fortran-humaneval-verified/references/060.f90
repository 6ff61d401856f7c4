program sum_to_n
  implicit none
  integer :: n

  read (*, *) n
  print '(i0)', n * (n + 1) / 2
end program sum_to_n
