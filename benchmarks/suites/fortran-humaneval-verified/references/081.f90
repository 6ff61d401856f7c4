program numerical_letter_grade
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64), parameter :: above(*) = [0d0, 0.7d0, 1d0, 1.3d0, 1.7d0, 2d0, 2.3d0, 2.7d0, 3d0, 3.3d0, 3.7d0]
  character(len=2), parameter :: grades(*) = ['E ', 'D-', 'D ', 'D+', 'C-', 'C ', 'C+', 'B-', 'B ', 'B+', 'A-', 'A ']
  integer :: n, i
  real(real64), allocatable :: gpa(:)

  read (*, *) n
  allocate (gpa(n))
  read (*, *) gpa
  do i = 1, n
    if (gpa(i) >= 4) then
      write (*, '(a, 1x)', advance='no') 'A+'
    else
      write (*, '(a, 1x)', advance='no') trim(grades(1 + count(gpa(i) > above)))
    end if
  end do
end program numerical_letter_grade
