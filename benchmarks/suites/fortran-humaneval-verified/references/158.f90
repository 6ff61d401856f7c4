program find_max
  implicit none
  integer :: n, i, j
  character(len=200), allocatable :: strings(:)
  integer, allocatable :: d(:)

  read (*, *) n
  allocate (strings(n))
  read (*, *) strings
  d = [(count([(index(strings(i), strings(i)(j:j)) == j, j = 1, len_trim(strings(i)))]), i = 1, n)]
  print '(a)', trim(strings(minloc(strings, dim=1, mask=d == maxval(d))))
end program find_max
