program find_zero
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: low, high, middle
  integer :: n, i
  real(real64), allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  ! Cauchy's bound: every zero is nearer to the origin than this.
  high = sum(abs(a)) / abs(a(n))
  low = -high
  do while (high - low > 1d-12)
    middle = (low + high) / 2
    if (sum([(a(i) * middle**(i - 1), i = 1, n)]) * a(n) > 0) then
      high = middle
    else
      low = middle
    end if
  end do
  print *, middle
end program find_zero
