program fib4
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  integer(int64) :: window(4)
  integer :: n, i

  read (*, *) n
  window = [0, 0, 2, 0]
  do i = 1, n
    window = [window(2:), sum(window)]
  end do
  print '(i0)', window(1)
end program fib4
