module tallies
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
contains
  subroutine tally(n, event, counts, totals)
    integer, intent(in) :: n
    interface
      subroutine event(i, bin, weight)
        integer, intent(in) :: i
        integer, intent(out) :: bin, weight
      end subroutine
    end interface
    integer, intent(out) :: counts(:)
    integer(int64), intent(out) :: totals(:)
    integer :: i, bin, weight
    counts = 0
    totals = 0
    !$omp parallel do private(bin, weight) reduction(+:counts, totals)
    do i = 1, n
      call event(i, bin, weight)
      if (bin < 1 .or. bin > size(counts)) cycle
      counts(bin) = counts(bin) + 1
      totals(bin) = totals(bin) + weight
    end do
  end subroutine
end module
