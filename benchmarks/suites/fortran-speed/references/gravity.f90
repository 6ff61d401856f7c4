! Each pair once, on a separate array for each coordinate. Each thread has its own sums. The divider is the bottleneck,
! so two bodies meet the others together and share one division, which does not wait for their square roots.
module gravity
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: accelerations
  integer, parameter :: tile = 512
contains
  subroutine accelerations(n, mass, x, a)
    integer, intent(in) :: n
    real(real64), intent(in) :: mass(n), x(3, n)
    real(real64), intent(out) :: a(3, n)
    real(real64) :: p(n, 3), total(n, 3)
    integer :: last
    p = transpose(x)
    total = 0
    !$omp parallel do schedule(dynamic) reduction(+:total)
    do last = n, 1, -tile
      call pull(n, max(1, last - tile + 1), last, mass, p(:, 1), p(:, 2), p(:, 3), &
                total(:, 1), total(:, 2), total(:, 3))
    end do
    a = transpose(total)
  end subroutine

  ! The pairs i < j with j from `first` to `last`.
  subroutine pull(n, first, last, mass, x, y, z, ax, ay, az)
    integer, value :: n, first, last
    real(real64), intent(in) :: mass(n), x(n), y(n), z(n)
    real(real64), intent(inout) :: ax(n), ay(n), az(n)
    real(real64) :: d(3), dx, dy, dz, ex, ey, ez, r2, s2, f, g, sx, sy, sz, tx, ty, tz
    integer :: i, j
    do i = 1, last - 1, 2
      d = 0
      if (i + 1 >= first) d = [x(i + 1) - x(i), y(i + 1) - y(i), z(i + 1) - z(i)]  ! the two with each other
      d = d / sqrt(sum(d**2) + 1e-4_real64)**3
      sx = 0
      sy = 0
      sz = 0
      tx = 0
      ty = 0
      tz = 0
      !$omp simd private(dx, dy, dz, ex, ey, ez, r2, s2, f, g) reduction(+:sx, sy, sz, tx, ty, tz)
      do j = max(first, i + 2), last
        dx = x(j) - x(i)
        dy = y(j) - y(i)
        dz = z(j) - z(i)
        ex = x(j) - x(i + 1)
        ey = y(j) - y(i + 1)
        ez = z(j) - z(i + 1)
        r2 = (dx**2 + dy**2) + (dz**2 + 1e-4_real64)
        s2 = (ex**2 + ey**2) + (ez**2 + 1e-4_real64)
        g = 1 / (r2 * s2)
        f = sqrt(r2) * (g * s2)**2
        g = sqrt(s2) * (g * r2)**2
        sx = sx + (mass(j) * f) * dx
        sy = sy + (mass(j) * f) * dy
        sz = sz + (mass(j) * f) * dz
        tx = tx + (mass(j) * g) * ex
        ty = ty + (mass(j) * g) * ey
        tz = tz + (mass(j) * g) * ez
        ax(j) = ax(j) - (mass(i) * f) * dx - (mass(i + 1) * g) * ex
        ay(j) = ay(j) - (mass(i) * f) * dy - (mass(i + 1) * g) * ey
        az(j) = az(j) - (mass(i) * f) * dz - (mass(i + 1) * g) * ez
      end do
      ax(i:i + 1) = ax(i:i + 1) + [sx + mass(i + 1) * d(1), tx - mass(i) * d(1)]
      ay(i:i + 1) = ay(i:i + 1) + [sy + mass(i + 1) * d(2), ty - mass(i) * d(2)]
      az(i:i + 1) = az(i:i + 1) + [sz + mass(i + 1) * d(3), tz - mass(i) * d(3)]
    end do
  end subroutine
end module
