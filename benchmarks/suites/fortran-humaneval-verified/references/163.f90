program generate_integers
  implicit none
  integer :: a, b, i

  read (*, *) a
  read (*, *) b
  do i = 2, 8, 2
    if (i >= min(a, b) .and. i <= max(a, b)) write (*, '(i0, 1x)', advance='no') i
  end do
end program generate_integers
