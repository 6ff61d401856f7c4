program cycpattern_check
  implicit none
  character(len=1000) :: a, b
  integer :: m, i

  read (*, '(a)') a
  read (*, '(a)') b
  m = len_trim(b)
  print '(a)', trim(merge('true ', 'false', any([(index(trim(a), b(i + 1:m) // b(:i)) > 0, i = 1, m)])))
end program cycpattern_check
