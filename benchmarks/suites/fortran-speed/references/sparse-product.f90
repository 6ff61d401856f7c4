! A row's columns are marked in a two-level bit set, which gives them back in order without a scan of all n.
module sparse_algebra
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
contains
  subroutine multiply(n, a_start, a_column, a_value, b_start, b_column, b_value, c_start, c_column, c_value)
    integer, intent(in) :: n, a_start(n + 1), a_column(*), b_start(n + 1), b_column(*)
    real(real64), intent(in) :: a_value(*), b_value(*)
    integer, intent(out) :: c_start(n + 1)
    integer, allocatable, intent(out) :: c_column(:)
    real(real64), allocatable, intent(out) :: c_value(:)
    real(real64) :: row(n)
    integer(int64) :: columns(0:n / 64), words(0:n / 4096)
    integer :: i, j, p, q, entries, group, word
    entries = 0
    do p = 1, a_start(n + 1) - 1
      entries = entries + b_start(a_column(p) + 1) - b_start(a_column(p))
    end do
    allocate (c_column(entries), c_value(entries))
    entries = 0
    row = 0
    columns = 0
    words = 0
    do i = 1, n
      c_start(i) = entries + 1
      do p = a_start(i), a_start(i + 1) - 1
        do q = b_start(a_column(p)), b_start(a_column(p) + 1) - 1
          j = b_column(q)
          row(j) = row(j) + a_value(p) * b_value(q)
          columns(shiftr(j, 6)) = ibset(columns(shiftr(j, 6)), iand(j, 63))
          words(shiftr(j, 12)) = ibset(words(shiftr(j, 12)), iand(shiftr(j, 6), 63))
        end do
      end do
      do group = 0, n / 4096
        do while (words(group) /= 0)
          word = 64 * group + trailz(words(group))
          words(group) = iand(words(group), words(group) - 1)
          do while (columns(word) /= 0)
            j = 64 * word + trailz(columns(word))
            columns(word) = ibclr(columns(word), iand(j, 63))
            entries = entries + 1
            c_column(entries) = j
            c_value(entries) = row(j)
            row(j) = 0
          end do
        end do
      end do
    end do
    c_start(n + 1) = entries + 1
  end subroutine
end module
