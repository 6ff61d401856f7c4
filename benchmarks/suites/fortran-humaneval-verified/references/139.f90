program special_factorial
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  integer :: n, i, j

  read (*, *) n
  print '(i0)', product([((int(j, int64), j = 1, i), i = 1, n)])
end program special_factorial
