program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use smoothing, only: smooth
  implicit none
  real(real64) :: a(24), w, total
  integer :: passes, round

  do round = 1, 2
    read *, passes, w, a
    total = -7
    call smooth(a, passes, w, total)
    print *, a, total
  end do
end program
