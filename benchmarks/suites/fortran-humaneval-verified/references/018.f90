program how_many_times
  implicit none
  character(len=1000) :: s, part
  integer :: m, i

  read (*, '(a)') s
  read (*, '(a)') part
  m = len_trim(part)
  print '(i0)', count([(s(i:i + m - 1) == part, i = 1, len_trim(s))])
end program how_many_times
