program any_int
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: x, y, z
  logical :: ok

  read (*, *) x
  read (*, *) y
  read (*, *) z
  ok = all([x, y, z] == aint([x, y, z]))
  print '(a)', trim(merge('true ', 'false', ok .and. (x + y == z .or. x + z == y .or. y + z == x)))
end program any_int
