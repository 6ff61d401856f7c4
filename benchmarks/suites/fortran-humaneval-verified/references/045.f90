program triangle_area
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: base, height

  read (*, *) base
  read (*, *) height
  print *, base * height / 2
end program triangle_area
