program multiply
  implicit none
  integer :: a, b

  read (*, *) a
  read (*, *) b
  print '(i0)', mod(abs(a), 10) * mod(abs(b), 10)
end program multiply
