! By panels of columns, and tiles of 4 by 4 whose sums stay in registers. A panel is packed with four rows side by
! side, so that it is read in order.
module factorisation
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer, parameter, private :: width = 128
contains
  subroutine cholesky(n, a)
    integer, intent(in) :: n
    real(real64), intent(inout) :: a(n, n)
    real(real64), allocatable :: strips(:, :, :)
    real(real64) :: twice(2, 4, width), tile(4, 4), corner(4, 4), inverse(4)
    integer :: panel, depth, top, left, rows, columns, j, k
    allocate (strips(4, width, 0:(n - 1) / 4))
    do panel = 0, n - 1, width
      do left = panel, n - 1, 4
        columns = min(4, n - left)
        depth = min(left - panel, width)
        ! Each factor is stored twice, so that one plain load fills a vector with it.
        twice(1, :, :depth) = strips(:, :depth, left / 4)
        twice(2, :, :depth) = strips(:, :depth, left / 4)
        do top = left, n - 1, 4
          rows = min(4, n - top)
          call multiply(depth, strips(:, :, top / 4), twice, tile)
          if (depth == width .and. rows == 4 .and. top > left) then  ! most tiles
            a(top + 1:top + 4, left + 1:left + 4) = a(top + 1:top + 4, left + 1:left + 4) - tile
            cycle
          end if
          tile(:rows, :columns) = a(top + 1:top + rows, left + 1:left + columns) - tile(:rows, :columns)
          if (depth < width) then  ! within the panel, so the tile can be finished
            do j = 1, columns
              if (top == left) corner = tile
              do k = 1, j - 1
                tile(:, j) = tile(:, j) - tile(:, k) * corner(j, k)
              end do
              if (top == left) inverse(j) = 1 / sqrt(tile(j, j))
              tile(:, j) = tile(:, j) * inverse(j)
            end do
            strips(:, depth + 1:depth + 4, top / 4) = tile
          end if
          if (top == left) then
            do j = 2, 4
              tile(:j - 1, j) = 0
            end do
          end if
          a(top + 1:top + rows, left + 1:left + columns) = tile(:rows, :columns)
        end do
      end do
    end do
  end subroutine

  subroutine multiply(depth, x, twice, tile)
    integer, value :: depth
    real(real64), intent(in) :: x(4, depth), twice(2, 4, depth)
    real(real64), intent(out) :: tile(4, 4)
    real(real64) :: t(4, 4)
    integer :: j, k, l
    t = 0
    do k = 1, depth
      do j = 1, 4
        ! Kept as a loop, this becomes one pair of vector operations, with no shuffles.
        !GCC$ unroll 1
        do l = 1, 2
          t(l, j) = t(l, j) + x(l, k) * twice(l, j, k)
          t(l + 2, j) = t(l + 2, j) + x(l + 2, k) * twice(l, j, k)
        end do
      end do
    end do
    tile = t
  end subroutine
end module
