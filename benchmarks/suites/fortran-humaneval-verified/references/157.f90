program right_angle_triangle
  implicit none
  integer :: a, b, c

  read (*, *) a
  read (*, *) b
  read (*, *) c
  print '(a)', trim(merge('true ', 'false', a**2 + b**2 + c**2 == 2 * max(a, b, c)**2))
end program right_angle_triangle
