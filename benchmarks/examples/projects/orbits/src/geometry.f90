!> Rotations and distances in three dimensions. Angles are in radians.
module geometry
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  private
  public :: dp, pi, rotation, path_length

  real(dp), parameter :: pi = acos(-1.0_dp)

contains

  !> The matrix that turns a column vector anticlockwise by `angle` about the x, y or z axis.
  pure function rotation(axis, angle) result(matrix)
    integer, intent(in) :: axis  !! 1, 2 or 3
    real(dp), intent(in) :: angle
    real(dp) :: matrix(3, 3)
    integer :: i, j

    i = modulo(axis, 3) + 1
    j = modulo(i, 3) + 1
    matrix = 0.0_dp
    matrix(axis, axis) = 1.0_dp
    matrix(i, i) = cos(angle)
    matrix(j, j) = cos(angle)
    matrix(i, j) = -sin(angle)
    matrix(j, i) = sin(angle)
  end function rotation

  !> The length of the straight segments that join the points in order. It is 0 for fewer than two points.
  function path_length(points) result(length)
    real(dp), intent(in) :: points(:, :)  !! one point in each column
    real(dp) :: length
    real(dp) :: total
    integer :: k

    total = 0.0_dp
    do k = 2, size(points, 2)
      total = total + norm2(points(:, k) - points(:, k - 1))
    end do
    length = total
  end function path_length

end module geometry
