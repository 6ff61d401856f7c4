program special_factorial
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  integer(int64) :: factorial, special
  integer :: n, i

  read (*, *) n
  factorial = 1
  special = 1
  do i = 1, n
    factorial = factorial * i
    special = special * factorial
  end do
  print '(i0)', special
end program special_factorial
