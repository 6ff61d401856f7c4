! Each pair once, with one division, on a separate array for each coordinate. Each thread has its own sums.
module gravity
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine accelerations(n, mass, x, a)
    integer, intent(in) :: n
    real(real64), intent(in) :: mass(n), x(3, n)
    real(real64), intent(out) :: a(3, n)
    real(real64) :: p(n, 3), total(n, 3)
    integer :: i
    p = transpose(x)
    total = 0
    !$omp parallel do schedule(dynamic, 16) reduction(+:total)
    do i = 1, n - 1
      call pull(n, i, mass, p(:, 1), p(:, 2), p(:, 3), total(:, 1), total(:, 2), total(:, 3))
    end do
    a = transpose(total)
  end subroutine

  subroutine pull(n, i, mass, x, y, z, ax, ay, az)
    integer, value :: n, i
    real(real64), intent(in) :: mass(n), x(n), y(n), z(n)
    real(real64), intent(inout) :: ax(n), ay(n), az(n)
    real(real64) :: dx, dy, dz, r2, f, sx, sy, sz
    integer :: j
    sx = 0
    sy = 0
    sz = 0
    !$omp simd private(dx, dy, dz, r2, f) reduction(+:sx, sy, sz)
    do j = i + 1, n
      dx = x(j) - x(i)
      dy = y(j) - y(i)
      dz = z(j) - z(i)
      r2 = dx * dx + dy * dy + dz * dz + 1e-4_real64
      f = 1 / (r2 * sqrt(r2))
      sx = sx + (mass(j) * f) * dx
      sy = sy + (mass(j) * f) * dy
      sz = sz + (mass(j) * f) * dz
      ax(j) = ax(j) - (mass(i) * f) * dx
      ay(j) = ay(j) - (mass(i) * f) * dy
      az(j) = az(j) - (mass(i) * f) * dz
    end do
    ax(i) = ax(i) + sx
    ay(i) = ay(i) + sy
    az(i) = az(i) + sz
  end subroutine
end module
