! Rows are taken in the order of one column. For the other, a tree holds how many of the rows so far are below each
! value, less how many are above. A node has 8 children, so that one vector addition updates it. Pairs that tie in
! the first column are taken out afterwards, for all other columns at once.
module kendall
  use, intrinsic :: iso_fortran_env, only: int16, int64
  implicit none
contains
  ! The number of rising pairs in rank(order), less the number of falling ones. Only ranks from 512 need the root.
  integer function trend(n, order, rank, ranks)
    integer, value :: n, ranks
    integer, intent(in) :: order(n), rank(n)
    integer :: i, k
    integer(int16), save :: signs(0:63) = [((int(max(-1, min(1, k - i)), int16), k=0, 7), i=0, 7)]
    integer(int16) :: root(0:7), coarse(0:63), middle(0:511), fine(0:4095)
    integer(int64) :: v, v8, v64
    root = 0
    coarse = 0
    middle = 0
    fine(:ior(ranks, 7)) = 0
    trend = 0
    do i = 1, n
      v = rank(order(i))
      v8 = shiftr(v, 3)
      v64 = shiftr(v, 6)
      trend = trend + (coarse(v64) + middle(v8) + fine(v))
      call add(fine(8 * v8), signs(8 * iand(v, 7_int64)))
      call add(middle(8 * v64), signs(iand(v, 56_int64)))
      call add(coarse(iand(v64, 56_int64)), signs(iand(v8, 56_int64)))
      if (ranks > 512) then
        trend = trend + root(shiftr(v, 9))
        call add(root, signs(iand(v64, 56_int64)))
      end if
    end do
  end function

  subroutine add(node, change)
    integer(int16), intent(inout) :: node(8)
    integer(int16), intent(in) :: change(8)
    integer :: k
    ! Kept as a loop, this becomes one vector addition.
    !GCC$ unroll 1
    do k = 1, 8
      node(k) = node(k) + change(k)
    end do
  end subroutine

  ! Like `trend`, for each column after a, but only of pairs that tie in column a. `across` is the ranks transposed.
  subroutine tied_trends(n, padded, a, order, across, s)
    integer, value :: n, padded, a
    integer, intent(in) :: order(n)
    integer(int16), intent(in) :: across(padded, n)
    integer, intent(out) :: s(padded)
    integer(int16) :: part(8)
    integer :: tied(n), left, kept, gap, i, b
    s = 0
    tied = [(i, i=1, n)]
    left = n
    gap = 0
    do while (left > 0)
      ! Keep the places in `order` that tie with the one `gap` before them.
      gap = gap + 1
      kept = 0
      do i = merge(2, 1, tied(1) == gap), left
        tied(kept + 1) = tied(i)
        kept = kept + merge(1, 0, across(a, order(tied(i))) == across(a, order(tied(i) - gap)))
      end do
      left = kept
      do b = a / 8 * 8, padded - 8, 8
        part = 0
        do i = 1, left
          call add_signs(part, across(b + 1, order(tied(i))), across(b + 1, order(tied(i) - gap)))
        end do
        s(b + 1:b + 8) = s(b + 1:b + 8) + part
      end do
    end do
  end subroutine

  subroutine add_signs(total, later, earlier)
    integer(int16), intent(inout) :: total(8)
    integer(int16), intent(in) :: later(8), earlier(8)
    total = total + max(-1_int16, min(1_int16, later - earlier))
  end subroutine
end module

program rank_correlation
  use seeded
  use kendall
  implicit none
  integer, allocatable :: rank(:, :), order(:), place(:), dense(:), tied(:), s(:)
  integer(int16), allocatable :: across(:, :)
  integer :: seed, n, m, levels, padded, a, b, i, level, pairs
  read *, seed, n, m, levels
  padded = (m + 7) / 8 * 8
  allocate (rank(n, m), across(padded, n), order(n), place(0:n), dense(0:levels), tied(padded), s(m * (m - 1) / 2))
  call start(seed)
  call draw(rank, n * m, levels)
  ! Each column's values become ranks from 0, with no gaps.
  across = 0
  do a = 1, m
    dense = 0
    do i = 1, n
      dense(rank(i, a)) = 1
    end do
    do level = 1, levels
      dense(level) = dense(level) + dense(level - 1)
    end do
    do i = 1, n
      rank(i, a) = dense(rank(i, a)) - 1
      across(a, i) = int(rank(i, a), int16)
    end do
  end do
  pairs = 0
  do a = 1, m - 1
    place = 0
    do i = 1, n
      place(rank(i, a) + 1) = place(rank(i, a) + 1) + 1
    end do
    do i = 1, min(n, levels)
      place(i) = place(i) + place(i - 1)
    end do
    do i = 1, n
      place(rank(i, a)) = place(rank(i, a)) + 1
      order(place(rank(i, a))) = i
    end do
    call tied_trends(n, padded, a, order, across, tied)
    do b = a + 1, m
      pairs = pairs + 1
      s(pairs) = trend(n, order, rank(:, b), min(n, levels)) - tied(b)
    end do
  end do
  print '(*(i0, :, a))', (s(i), new_line('a'), i=1, pairs - 1), s(pairs)  ! one record, so one write
end program
