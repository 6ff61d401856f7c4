program sum_squares
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(i0)', sum(ceiling(a)**2)
end program sum_squares
