program shirts
  implicit none
  character(8), allocatable :: old(:)
  character(8) :: new
  integer :: n, i, at, changes
  read *, n
  allocate(old(n))
  read *, old
  changes = 0
  do i = 1, n
    read *, new
    at = findloc(old, new, 1)
    if (at == 0) then
      changes = changes + 1
    else
      old(at) = ''
    end if
  end do
  print *, changes
end program
