! Floyd-Warshall down the columns, through four vertices in each pass over the matrix.
module paths
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine shortest_paths(n, d)
    integer, intent(in) :: n
    real(real64), intent(inout) :: d(n, n)
    real(real64) :: panel(n, 4), onward(4)
    integer :: first, via(4), j, k
    do first = 1, n, 4
      via = min(first + [0, 1, 2, 3], n)
      panel = d(:, via)
      do k = 1, 4
        do j = 1, 4
          onward(1) = panel(via(k), j)
          panel(:, j) = min(panel(:, j), panel(:, k) + onward(1))
        end do
      end do
      do j = 1, n
        onward = d(via, j)
        d(:, j) = min(d(:, j), panel(:, 1) + onward(1), panel(:, 2) + onward(2), &
                      panel(:, 3) + onward(3), panel(:, 4) + onward(4))
      end do
    end do
  end subroutine
end module
