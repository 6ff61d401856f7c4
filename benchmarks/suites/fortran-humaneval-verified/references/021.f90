program rescale_to_unit
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print *, (a - minval(a)) / (maxval(a) - minval(a))
end program rescale_to_unit
