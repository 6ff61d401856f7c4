program car_race_collision
  implicit none
  integer :: n

  read (*, *) n
  print '(i0)', n * n
end program car_race_collision
