program strlen
  implicit none
  character(len=1000) :: s
  integer :: n, k

  read (*, '(a)', advance='no', size=n, iostat=k) s
  print '(i0)', n
end program strlen
