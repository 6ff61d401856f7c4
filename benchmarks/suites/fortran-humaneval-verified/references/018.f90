program how_many_times
  implicit none
  character(len=1000) :: s, part
  integer :: k, total

  read (*, '(a)') s
  read (*, '(a)') part
  total = 0
  do
    k = index(s, trim(part))
    if (k == 0) exit
    total = total + 1
    s = s(k + 1:)
  end do
  print '(i0)', total
end program how_many_times
