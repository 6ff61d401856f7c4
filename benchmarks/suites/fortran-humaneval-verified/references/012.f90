program longest
  implicit none
  integer :: n
  character(len=200), allocatable :: strings(:)

  read (*, *) n
  allocate (strings(n))
  read (*, *) strings
  if (n == 0) then
    print '(a)', 'None'
  else
    print '(a)', trim(strings(maxloc(len_trim(strings), dim=1)))
  end if
end program longest
