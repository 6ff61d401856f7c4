! (I + A)**steps is a binomial series in A, whose terms soon stop counting if A is small. The entries are sorted into
! rows once, and each then serves eight vectors, which lie side by side in one cache line.
module propagation
  use, intrinsic :: iso_c_binding, only: c_intptr_t, c_loc
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: advance
  integer, parameter :: lanes = 8
contains
  subroutine advance(n, entries, row, column, value, vectors, steps, x)
    integer, intent(in) :: n, entries, row(entries), column(entries), vectors, steps
    real(real64), intent(in) :: value(entries)
    real(real64), intent(inout) :: x(n, vectors)
    real(real64), allocatable, target :: space(:)
    real(real64), pointer, contiguous :: work(:, :, :)
    real(real64) :: sorted(entries), term, previous, terms
    integer :: place(n), first(n + 1), source(entries), skip, v, width, k, now
    logical :: series
    call arrange(n, entries, row, column, value, place, first, source, sorted)
    allocate (space(lanes * (3 * n + 1)))
    skip = int(modulo(-transfer(c_loc(space), 0_c_intptr_t), 64_c_intptr_t)) / 8
    work(1:lanes, 1:n, 0:2) => space(skip + 1:)
    series = steps >= 16 .and. n >= 100
    v = 1
    do while (v <= vectors)
      width = min(lanes, vectors - v + 1)
      work(:, :, 0) = 0
      work(:width, place, 0) = transpose(x(:, v:v + width - 1))
      now = 0
      if (series) then
        work(:, :, 2) = 0
        call accumulate(n, work(:, :, 0), work(:, :, 2), term)
        terms = term
        do k = 1, steps
          call apply(n, first, source, sorted, real(steps - k + 1, real64) / k, work(:, :, now), work(:, :, 1 - now))
          now = 1 - now
          previous = term
          call accumulate(n, work(:, :, now), work(:, :, 2), term)
          terms = terms + term
          if (term < 1e-12_real64 * terms .and. term < previous / 4) exit
        end do
        now = 2
        ! If the terms cancel too much, these vectors start again, and all the rest go step by step.
        series = terms <= 16 * sum(abs(work(:, :, 2)))
        if (.not. series) cycle
      else
        do k = 1, steps
          call apply(n, first, source, sorted, 1.0_real64, work(:, :, 0), work(:, :, 1))
          call accumulate(n, work(:, :, 1), work(:, :, 0), term)
        end do
      end if
      x(:, v:v + width - 1) = transpose(work(:width, place, now))
      v = v + lanes
    end do
  end subroutine

  ! Compressed rows, renumbered in order of length so that the end of a row is foreseen. Row i moves to place(i).
  ! `source` is where an entry's column starts among the lanes.
  subroutine arrange(n, entries, row, column, value, place, first, source, sorted)
    integer, intent(in) :: n, entries, row(entries), column(entries)
    real(real64), intent(in) :: value(entries)
    integer, intent(out) :: place(n), first(n + 1), source(entries)
    real(real64), intent(out) :: sorted(entries)
    integer :: length(n), e, i, p
    integer, allocatable :: shorter(:)
    length = 0
    do e = 1, entries
      length(row(e)) = length(row(e)) + 1
    end do
    allocate (shorter(0:maxval(length) + 1), source=0)
    do i = 1, n
      shorter(length(i) + 1) = shorter(length(i) + 1) + 1
    end do
    do i = 1, ubound(shorter, 1)
      shorter(i) = shorter(i) + shorter(i - 1)
    end do
    do i = 1, n
      shorter(length(i)) = shorter(length(i)) + 1
      place(i) = shorter(length(i))
      first(place(i)) = length(i)
    end do
    first(1) = first(1) + 1
    do i = 2, n
      first(i) = first(i) + first(i - 1)
    end do
    first(n + 1) = entries + 1
    do e = 1, entries
      p = first(place(row(e))) - 1
      first(place(row(e))) = p
      source(p) = lanes * (place(column(e)) - 1)
      sorted(p) = value(e)
    end do
  end subroutine

  ! new = factor * A old
  subroutine apply(n, first, source, value, factor, old, new)
    integer, intent(in) :: n, first(n + 1), source(*)
    real(real64), intent(in) :: value(*), factor, old(lanes * n)
    real(real64), intent(out) :: new(lanes, n)
    real(real64) :: total(lanes)
    integer :: i, e
    do i = 1, n
      total = 0
      do e = first(i), first(i + 1) - 1
        ! Backwards, since gfortran then vectorises all the lanes with no shuffles.
        total(lanes:1:-1) = total(lanes:1:-1) + value(e) * old(source(e) + lanes:source(e) + 1:-1)
      end do
      new(:, i) = factor * total
    end do
  end subroutine

  ! Also gives the term's 1-norm.
  subroutine accumulate(n, term, total, norm)
    integer, intent(in) :: n
    real(real64), intent(in) :: term(lanes, n)
    real(real64), intent(inout) :: total(lanes, n)
    real(real64), intent(out) :: norm
    real(real64) :: norms(lanes)
    integer :: i
    norms = 0
    do i = 1, n
      total(:, i) = total(:, i) + term(:, i)
      norms = norms + abs(term(:, i))
    end do
    norm = sum(norms)
  end subroutine
end module
