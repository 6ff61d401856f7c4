! The entries are sorted into rows once, and each then serves eight vectors, which lie side by side in memory.
module propagation
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer, parameter, private :: lanes = 8
contains
  subroutine advance(n, entries, row, column, value, vectors, steps, x)
    integer, intent(in) :: n, entries, row(entries), column(entries), vectors, steps
    real(real64), intent(in) :: value(entries)
    real(real64), intent(inout) :: x(n, vectors)
    real(real64) :: sorted_value(entries), work(lanes, n, 0:1)
    integer :: sorted_column(entries), first(n + 1), e, i, v, width, step
    first = 0
    do e = 1, entries
      first(row(e)) = first(row(e)) + 1
    end do
    first(1) = first(1) + 1
    do i = 1, n
      first(i + 1) = first(i + 1) + first(i)
    end do
    do e = entries, 1, -1
      first(row(e)) = first(row(e)) - 1
      sorted_column(first(row(e))) = column(e)
      sorted_value(first(row(e))) = value(e)
    end do
    do v = 1, vectors, lanes
      width = min(lanes, vectors - v + 1)
      work = 0
      work(:width, :, 0) = transpose(x(:, v:v + width - 1))
      do step = 1, steps
        call apply(n, first, sorted_column, sorted_value, work(:, :, mod(step - 1, 2)), work(:, :, mod(step, 2)))
      end do
      x(:, v:v + width - 1) = transpose(work(:width, :, mod(steps, 2)))
    end do
  end subroutine

  subroutine apply(n, first, column, value, old, new)
    integer, intent(in) :: n, first(n + 1), column(*)
    real(real64), intent(in) :: value(*), old(lanes, n)
    real(real64), intent(out) :: new(lanes, n)
    real(real64) :: total(lanes)
    integer :: i, e
    do i = 1, n
      total = old(:, i)
      do e = first(i), first(i + 1) - 1
        total = total + value(e) * old(:, column(e))
      end do
      new(:, i) = total
    end do
  end subroutine
end module
