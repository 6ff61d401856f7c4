program truncate_number
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: number

  read (*, *) number
  print *, number - aint(number)
end program truncate_number
