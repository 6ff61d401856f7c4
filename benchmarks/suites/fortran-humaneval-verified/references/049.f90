program modp
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  integer(int64) :: power
  integer :: n, p, i

  read (*, *) n
  read (*, *) p
  power = mod(1, p)
  do i = 1, n
    power = mod(2 * power, int(p, int64))
  end do
  print '(i0)', power
end program modp
