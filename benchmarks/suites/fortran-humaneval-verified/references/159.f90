program eat
  implicit none
  integer :: eaten, need, remaining

  read (*, *) eaten
  read (*, *) need
  read (*, *) remaining
  print '(*(i0, :, 1x))', eaten + min(need, remaining), remaining - min(need, remaining)
end program eat
