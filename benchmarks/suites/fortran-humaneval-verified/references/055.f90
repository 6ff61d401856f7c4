program fib
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  integer(int64) :: pair(2)
  integer :: n, i

  read (*, *) n
  pair = [0, 1]
  do i = 1, n
    pair = [pair(2), sum(pair)]
  end do
  print '(i0)', pair(1)
end program fib
