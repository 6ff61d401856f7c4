program mean_absolute_deviation
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print *, sum(abs(a - sum(a) / n)) / n
end program mean_absolute_deviation
