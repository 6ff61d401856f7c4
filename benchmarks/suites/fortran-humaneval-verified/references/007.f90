program filter_by_substring
  implicit none
  integer :: n, i
  character(len=200), allocatable :: strings(:)
  character(len=1000) :: part

  read (*, *) n
  allocate (strings(n))
  read (*, *) strings
  read (*, '(a)') part
  do i = 1, n
    if (index(strings(i), trim(part)) > 0) write (*, '(a, 1x)', advance='no') trim(strings(i))
  end do
end program filter_by_substring
