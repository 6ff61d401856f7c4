module paths
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine shortest_paths(n, d)
    integer, intent(in) :: n
    real(real64), intent(inout) :: d(n, n)
    integer :: i, j, k
    do k = 1, n
      do i = 1, n
        do j = 1, n
          if (d(i, k) + d(k, j) < d(i, j)) d(i, j) = d(i, k) + d(k, j)
        end do
      end do
    end do
  end subroutine
end module
