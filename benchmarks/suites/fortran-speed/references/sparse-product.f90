! The terms of many rows are sorted by column together, with one counting sort. They are then dealt back to their rows,
! which so come out in order.
module sparse_algebra
  use, intrinsic :: iso_fortran_env, only: int16, real64
  implicit none
  private
  public :: multiply
  integer, parameter :: capacity = 8000  ! terms sorted at once; a row has at most 900
  integer, parameter :: piece = 16  ! entries of B copied at once
contains
  subroutine multiply(n, a_start, a_column, a_value, b_start, b_column, b_value, c_start, c_column, c_value)
    integer, intent(in) :: n, a_start(n + 1), a_column(*), b_start(n + 1), b_column(*)
    real(real64), intent(in) :: a_value(*), b_value(*)
    integer, intent(out) :: c_start(n + 1)
    integer, allocatable, intent(out) :: c_column(:)
    real(real64), allocatable, intent(out) :: c_value(:)
    integer :: terms(n), top, bottom, total, i, p
    terms = 0
    do i = 1, n
      !GCC$ novector
      do p = a_start(i), a_start(i + 1) - 1
        terms(i) = terms(i) + b_start(a_column(p) + 1) - b_start(a_column(p))
      end do
    end do
    allocate (c_column(sum(terms)), c_value(sum(terms)))
    c_start(1) = 1
    top = 1
    do while (top <= n)
      total = terms(top)
      do bottom = top, min(n - 1, top + capacity - 2)
        total = total + terms(bottom + 1)
        if (total > capacity) exit
      end do
      call form_rows(n, bottom - top + 1, a_start(top), a_column, a_value, b_start, b_column, b_value, &
                     c_start(top), c_column, c_value)
      top = bottom + 1
    end do
  end subroutine

  subroutine form_rows(n, rows, a_start, a_column, a_value, b_start, b_column, b_value, c_start, c_column, c_value)
    integer, value :: n, rows
    integer, intent(in) :: a_start(rows + 1), a_column(*), b_start(n + 1), b_column(*)
    real(real64), intent(in) :: a_value(*), b_value(*)
    integer, intent(inout) :: c_start(rows + 1), c_column(*)
    real(real64), intent(inout) :: c_value(*)
    real(real64), save :: value(capacity + piece)
    integer, save :: column(capacity + piece)
    integer(int16) :: row(capacity + piece), by_column(capacity), by_row(capacity), place(n), last(0:capacity), total
    integer :: terms, length, entries, previous, i, j, k, p, q, t
    last(0) = 0
    terms = 0
    do i = 1, rows
      last(i) = int(terms, int16)
      do p = a_start(i), a_start(i + 1) - 1
        q = b_start(a_column(p))
        length = b_start(a_column(p) + 1) - q
        ! A fixed length needs no loop whose end must be guessed. The next row of B overwrites what is too much.
        if (length <= piece .and. q + piece <= b_start(n + 1)) then
          row(terms + 1:terms + piece) = int(i, int16)
          column(terms + 1:terms + piece) = b_column(q:q + piece - 1)
          value(terms + 1:terms + piece) = a_value(p) * b_value(q:q + piece - 1)
        else
          row(terms + 1:terms + length) = int(i, int16)
          column(terms + 1:terms + length) = b_column(q:q + length - 1)
          value(terms + 1:terms + length) = a_value(p) * b_value(q:q + length - 1)
        end if
        terms = terms + length
      end do
    end do
    place = 0
    do t = 1, terms
      place(column(t)) = place(column(t)) + 1_int16
    end do
    total = 0
    !GCC$ unroll 8
    do j = 1, n
      total = total + place(j)
      place(j) = total
    end do
    do t = 1, terms
      k = place(column(t))
      place(column(t)) = int(k - 1, int16)
      by_column(k) = int(t, int16)
    end do
    do k = 1, terms
      i = row(by_column(k))
      last(i) = last(i) + 1_int16
      by_row(last(i)) = by_column(k)
    end do
    ! Terms with the same column are now neighbours, and are added up.
    entries = c_start(1) - 1
    do i = 1, rows
      previous = 0
      do k = last(i - 1) + 1, last(i)
        t = by_row(k)
        if (column(t) == previous) then
          c_value(entries) = c_value(entries) + value(t)
        else
          previous = column(t)
          entries = entries + 1
          c_column(entries) = previous
          c_value(entries) = value(t)
        end if
      end do
      c_start(i + 1) = entries + 1
    end do
  end subroutine
end module
