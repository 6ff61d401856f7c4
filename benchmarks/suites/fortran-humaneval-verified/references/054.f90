program same_chars
  implicit none
  character(len=1000) :: a, b

  read (*, '(a)') a
  read (*, '(a)') b
  print '(a)', trim(merge('true ', 'false', verify(trim(a), trim(b)) == 0 .and. verify(trim(b), trim(a)) == 0))
end program same_chars
