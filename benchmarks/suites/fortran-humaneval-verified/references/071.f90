program triangle_area
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: half
  real(real64) :: a, b, c

  read (*, *) a
  read (*, *) b
  read (*, *) c
  half = (a + b + c) / 2
  if (max(a, b, c) >= half) then
    print '(i0)', -1
  else
    print '(f0.2)', sqrt(half * (half - a) * (half - b) * (half - c))
  end if
end program triangle_area
