program intersperse
  implicit none
  integer :: n, delimiter, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) delimiter
  do i = 1, n
    if (i > 1) write (*, '(i0, 1x)', advance='no') delimiter
    write (*, '(i0, 1x)', advance='no') a(i)
  end do
end program intersperse
