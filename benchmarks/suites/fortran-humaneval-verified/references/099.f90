program closest_integer
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: number

  read (*, *) number
  print '(i0)', nint(number)
end program closest_integer
