program count_upper
  implicit none
  character(len=1000) :: s
  integer :: i

  read (*, '(a)') s
  print '(i0)', count([(index('AEIOU', s(i:i)) > 0, i = 1, len_trim(s), 2)])
end program count_upper
