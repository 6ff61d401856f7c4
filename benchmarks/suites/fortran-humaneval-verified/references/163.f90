program generate_integers
  implicit none
  integer :: a, b
  integer, allocatable :: d(:)

  read (*, *) a
  read (*, *) b
  d = [2, 4, 6, 8]
  print '(*(i0, :, 1x))', pack(d, d >= min(a, b) .and. d <= max(a, b))
end program generate_integers
