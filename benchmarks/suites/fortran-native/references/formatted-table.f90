program formatted_table
  use iso_fortran_env, only: dp => real64
  implicit none
  character(8) :: name
  integer :: n, i, k
  real(dp) :: x

  read (*, *) n
  do i = 1, n
    read (*, *) name, k, x
    print '("|", a8, "|", i5.3, "|", f9.3, "|", es11.3, "|")', name, k, x, x
  end do
end program formatted_table
