program choose_num
  implicit none
  integer :: x, y, best

  read (*, *) x
  read (*, *) y
  best = y - mod(y, 2)
  print '(i0)', merge(best, -1, best >= x)
end program choose_num
