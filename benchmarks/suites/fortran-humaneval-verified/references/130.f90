program tri
  implicit none
  integer :: n, i
  integer, allocatable :: d(:)

  read (*, *) n
  d = [1, 3]
  do i = 2, n
    if (mod(i, 2) == 0) then
      d = [d, 1 + i / 2]
    else
      d = [d, d(i) + d(i - 1) + 1 + (i + 1) / 2]
    end if
  end do
  print '(*(i0, :, 1x))', d(:n + 1)
end program tri
