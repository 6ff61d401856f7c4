program is_sorted
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(a)', trim(merge('true ', 'false', all(a(:n - 1) <= a(2:)) .and. all(a(:n - 2) /= a(3:))))
end program is_sorted
