! By tiles of 4 by 4, whose sums stay in registers. Four rows of L are kept side by side, so that they are read in order.
module factorisation
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine cholesky(n, a)
    integer, intent(in) :: n
    real(real64), intent(inout) :: a(n, n)
    real(real64), allocatable :: strips(:, :)
    real(real64) :: tile(4, 4), corner(4, 4)
    integer :: first(0:(n + 3) / 4), top, left, rows, columns, i, j, k
    first = [(2 * i * (i + 1) + 1, i=0, (n + 3) / 4)]
    allocate (strips(4, first((n + 3) / 4)))
    do left = 0, n - 1, 4
      columns = min(4, n - left)
      do top = left, n - 1, 4
        rows = min(4, n - top)
        i = first(top / 4)
        tile = 0
        tile(:rows, :columns) = a(top + 1:top + rows, left + 1:left + columns)
        call subtract(left, strips(:, i:), strips(:, first(left / 4):), tile)
        do j = 1, columns
          if (top == left) corner = tile
          do k = 1, j - 1
            tile(:, j) = tile(:, j) - tile(:, k) * corner(j, k)
          end do
          if (top == left) then
            corner(j, j) = sqrt(tile(j, j))
            tile(:j - 1, j) = 0
          end if
          tile(:, j) = tile(:, j) / corner(j, j)
        end do
        strips(:, i + left:i + left + 3) = tile
        a(top + 1:top + rows, left + 1:left + columns) = tile(:rows, :columns)
      end do
    end do
  end subroutine

  subroutine subtract(m, x, y, tile)
    integer, intent(in) :: m
    real(real64), intent(in) :: x(4, m), y(4, m)
    real(real64), intent(inout) :: tile(4, 4)
    real(real64) :: t(4, 4)
    integer :: j, k
    t = tile
    do k = 1, m
      do j = 1, 4
        t(:, j) = t(:, j) - x(:, k) * y(j, k)
      end do
    end do
    tile = t
  end subroutine
end module
