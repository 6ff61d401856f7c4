module sparse_algebra
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine multiply(n, a_start, a_column, a_value, b_start, b_column, b_value, c_start, c_column, c_value)
    integer, intent(in) :: n, a_start(n + 1), a_column(*), b_start(n + 1), b_column(*)
    real(real64), intent(in) :: a_value(*), b_value(*)
    integer, intent(out) :: c_start(n + 1)
    integer, allocatable, intent(out) :: c_column(:)
    real(real64), allocatable, intent(out) :: c_value(:)
    real(real64) :: row(n)
    logical :: stored(n)
    integer :: i, j, p, q, entries
    entries = 0
    do p = 1, a_start(n + 1) - 1
      entries = entries + b_start(a_column(p) + 1) - b_start(a_column(p))
    end do
    allocate (c_column(entries), c_value(entries))
    entries = 0
    do i = 1, n
      c_start(i) = entries + 1
      row = 0
      stored = .false.
      do p = a_start(i), a_start(i + 1) - 1
        do q = b_start(a_column(p)), b_start(a_column(p) + 1) - 1
          j = b_column(q)
          row(j) = row(j) + a_value(p) * b_value(q)
          stored(j) = .true.
        end do
      end do
      do j = 1, n
        if (stored(j)) then
          entries = entries + 1
          c_column(entries) = j
          c_value(entries) = row(j)
        end if
      end do
    end do
    c_start(n + 1) = entries + 1
  end subroutine
end module
