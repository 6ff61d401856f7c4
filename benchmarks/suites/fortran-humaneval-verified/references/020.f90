program find_closest_elements
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64), allocatable :: gaps(:, :)
  integer :: pair(2)
  integer :: n, i
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  gaps = abs(spread(a, dim=1, ncopies=n) - spread(a, dim=2, ncopies=n))
  do i = 1, n
    gaps(i, i) = huge(gaps)
  end do
  pair = minloc(gaps)
  print *, minval(a(pair)), maxval(a(pair))
end program find_closest_elements
