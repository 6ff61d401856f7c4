module table_input
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine read_rows(n, lines, x)
    integer, intent(in) :: n
    character(80), intent(in) :: lines(n)
    real(real64), intent(out) :: x(4, n)
    integer :: i
    do i = 1, n
      read (lines(i), *) x(:, i)
    end do
  end subroutine
end module
