program iscube
  implicit none
  integer :: a, k

  read (*, *) a
  k = 0
  do while (k**3 < abs(a))
    k = k + 1
  end do
  print '(a)', trim(merge('true ', 'false', k**3 == abs(a)))
end program iscube
