module filters
  implicit none
contains
  subroutine filter(n, keep, chosen)
    integer, intent(in) :: n
    interface
      logical function keep(i)
        integer, intent(in) :: i
      end function
    end interface
    integer, allocatable, intent(out) :: chosen(:)
    logical, allocatable :: kept(:)
    integer :: i
    allocate (kept(n))
    !$omp parallel do
    do i = 1, n
      kept(i) = keep(i)
    end do
    chosen = pack([(i, i = 1, n)], kept)
  end subroutine
end module
