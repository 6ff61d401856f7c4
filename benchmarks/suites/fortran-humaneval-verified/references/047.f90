program median
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: n
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print *, (smallest((n + 1) / 2) + smallest(n / 2 + 1)) / 2

contains

  real(real64) function smallest(rank)
    integer, intent(in) :: rank
    integer :: at

    smallest = minval(a, mask=[(count(a <= a(at)) >= rank, at = 1, n)])
  end function smallest
end program median
