program double_the_difference
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  ! mod keeps the sign and the fraction, so only positive odd whole numbers leave 1.
  print '(i0)', sum(nint(a)**2, mask=mod(a, 2d0) == 1)
end program double_the_difference
