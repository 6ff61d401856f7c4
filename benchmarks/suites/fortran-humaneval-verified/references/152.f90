program compare
  implicit none
  integer :: n, m
  integer, allocatable :: scores(:), guesses(:)

  read (*, *) n
  allocate (scores(n))
  read (*, *) scores
  read (*, *) m
  allocate (guesses(m))
  read (*, *) guesses
  print '(*(i0, :, 1x))', abs(scores - guesses)
end program compare
