program decimal_to_binary
  implicit none
  integer :: n

  read (*, *) n
  print '(a, b0, a)', 'db', n, 'db'
end program decimal_to_binary
