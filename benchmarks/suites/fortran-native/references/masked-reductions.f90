program masked_reductions
  implicit none
  integer :: m, n, i
  integer, allocatable :: a(:, :)
  logical, allocatable :: valid(:, :)

  read (*, *) m, n
  allocate (a(m, n))
  read (*, *) (a(i, :), i=1, m)
  valid = a /= -999
  print *, sum(a, 1, valid)
  print *, minloc(a, 2, valid)
  print *, maxloc(a, valid)
  print *, count(valid .and. a < 0), pack(a, valid .and. a < 0)
end program masked_reductions
