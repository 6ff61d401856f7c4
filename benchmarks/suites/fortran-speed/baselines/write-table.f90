module table_output
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine write_rows(n, id, x, lines)
    integer, intent(in) :: n, id(n)
    real(real64), intent(in) :: x(4, n)
    character(64), intent(out) :: lines(n)
    integer :: i
    do i = 1, n
      write (lines(i), '(i8, 4f14.6)') id(i), x(:, i)
    end do
  end subroutine
end module
