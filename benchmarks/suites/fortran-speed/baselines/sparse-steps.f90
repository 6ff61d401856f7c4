module propagation
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine advance(n, entries, row, column, value, vectors, steps, x)
    integer, intent(in) :: n, entries, row(entries), column(entries), vectors, steps
    real(real64), intent(in) :: value(entries)
    real(real64), intent(inout) :: x(n, vectors)
    real(real64) :: change(n, vectors)
    integer :: step, e
    do step = 1, steps
      change = 0
      do e = 1, entries
        change(row(e), :) = change(row(e), :) + value(e) * x(column(e), :)
      end do
      x = x + change
    end do
  end subroutine
end module
