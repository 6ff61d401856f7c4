program filter_by_prefix
  implicit none
  integer :: n, i
  character(len=200), allocatable :: strings(:)
  character(len=1000) :: prefix

  read (*, *) n
  allocate (strings(n))
  read (*, *) strings
  read (*, '(a)') prefix
  do i = 1, n
    if (index(strings(i), trim(prefix)) == 1) write (*, '(a, 1x)', advance='no') trim(strings(i))
  end do
end program filter_by_prefix
