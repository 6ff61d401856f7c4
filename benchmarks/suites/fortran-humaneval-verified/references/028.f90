program concatenate
  implicit none
  integer :: n, i
  character(len=200), allocatable :: strings(:)

  read (*, *) n
  allocate (strings(n))
  read (*, *) strings
  print '(*(a))', (trim(strings(i)), i = 1, n)
end program concatenate
