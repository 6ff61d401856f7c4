! The spheres are sorted by z, and each meets those up to 1 further on. For each of eight other directions, a table of
! bit sets says which spheres are near enough along it. Few spheres are in all eight sets without touching.
module spheres
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  private
  public :: repel
  integer, parameter :: bins = 64, layers = 256, ways = 8, most = 3000
  ! A whole number of steps along each axis, so that a position along a direction is periodic too.
  integer, parameter :: way(3, ways) = reshape([1, 0, 0, 0, 1, 0, 1, 1, 0, 1, -1, 0, &
                                                1, 0, 1, 1, 0, -1, 0, 1, 1, 0, 1, -1], [3, ways])
contains
  subroutine repel(n, box, x, force, energy)
    integer, intent(in) :: n
    real(real64), intent(in) :: box, x(3, n)
    real(real64), intent(out) :: force(3, n), energy
    ! Saved, since fresh memory for each call would cost half as much as the work.
    real(real64), save :: p(0:2 * most, 3), f(3, 0:2 * most)
    integer(int64), save :: near(0:bins, ways, 0:shiftr(2 * most, 6)), others(2 * most)
    integer, save :: first(0:2 * layers), layer(most), who(0:most), bin(0:2 * most, ways)
    integer(int64) :: set
    integer :: reach, ghosts, last, found, word, i, j, k
    layer(:n) = min(int(x(3, :) * (layers / box)), layers - 1)
    first = 0
    do i = 1, n
      first(layer(i)) = first(layer(i)) + 1
    end do
    do k = 1, layers
      first(k) = first(k) + first(k - 1)
    end do
    do i = 1, n
      j = first(layer(i)) - 1
      first(layer(i)) = j
      who(j) = i
      p(j, :) = x(:, i)
    end do
    ! The lowest spheres appear again above the box.
    first(layers + 1:) = first(1:layers) + n
    reach = int(layers / box) + 2
    ghosts = first(reach)
    p(n:n + ghosts - 1, :2) = p(:ghosts - 1, :2)
    p(n:n + ghosts - 1, 3) = p(:ghosts - 1, 3) + box
    do k = 1, ways
      call tabulate(n + ghosts, box, way(:, k), p(:, 1), p(:, 2), p(:, 3), bin(:, k), k, near)
    end do
    f(:, :n + ghosts - 1) = 0
    energy = 0
    do i = 0, n - 1
      last = first(layer(who(i)) + reach) - 1
      found = 0
      do word = shiftr(i, 6), shiftr(last, 6)
        set = iand(not(maskr(max(0, i + 1 - 64 * word), int64)), maskr(min(64, last + 1 - 64 * word), int64))
        do k = 1, ways
          set = iand(set, near(bin(i, k), k, word))
        end do
        do while (set /= 0)
          found = found + 1
          others(found) = 64 * word + trailz(set)
          set = ibclr(set, iand(trailz(set), 63))
        end do
      end do
      call push(i, found, others, box, p(:, 1), p(:, 2), p(:, 3), f, energy)
    end do
    f(:, :ghosts - 1) = f(:, :ghosts - 1) + f(:, n:n + ghosts - 1)
    force(:, who(:n - 1)) = f(:, :n - 1)
    energy = energy / 3
  end subroutine

  ! Bit j of near(b, k, :) is set if sphere j may touch one in bin b of direction k.
  ! It is flipped where its range of bins starts and ends, and the flips are then summed.
  subroutine tabulate(m, box, along, x, y, z, bin, k, near)
    integer, intent(in) :: m, along(3), k
    real(real64), intent(in) :: box, x(0:m - 1), y(0:m - 1), z(0:m - 1)
    integer, intent(out) :: bin(0:m - 1)
    integer(int64), intent(inout) :: near(0:bins, ways, 0:(m - 1) / 64)
    real(real64) :: scaled(3), radius, place
    integer(int64) :: bit, running
    integer :: low(0:2 * most), high(0:2 * most), word, j, b
    scaled = along * (bins / box)
    radius = sqrt(sum(scaled**2))
    do j = 0, m - 1
      place = scaled(1) * x(j) + scaled(2) * y(j) + scaled(3) * z(j) + 4 * bins
      bin(j) = iand(int(place), bins - 1)
      low(j) = iand(int(place - radius), bins - 1)
      high(j) = iand(int(place + radius), bins - 1) + 1
    end do
    near(:, k, :) = 0
    if (2 * radius + 2 > bins) then
      near(:, k, :) = not(0_int64)
      return
    end if
    do word = 0, (m - 1) / 64
      running = 0
      bit = 1
      do j = 64 * word, min(64 * word + 63, m - 1)
        near(low(j), k, word) = ieor(near(low(j), k, word), bit)
        near(high(j), k, word) = ieor(near(high(j), k, word), bit)
        running = ior(running, iand(bit, int(shifta(high(j) - low(j) - 1, 31), int64)))  ! a range that wraps around
        bit = shiftl(bit, 1)
      end do
      do b = 0, bins - 1
        running = ieor(running, near(b, k, word))
        near(b, k, word) = running
      end do
    end do
  end subroutine

  ! Sphere i against m others. One that does not touch it adds 0.
  subroutine push(i, m, others, box, x, y, z, f, energy)
    integer, value :: i, m
    integer(int64), intent(in) :: others(m)
    real(real64), value :: box
    real(real64), intent(in) :: x(0:*), y(0:*), z(0:*)
    real(real64), intent(inout) :: f(3, 0:*), energy
    real(real64), parameter :: rounder = 1.5_real64 * 2.0_real64**52  ! a sum with this has no fraction
    real(real64), save :: pair(2 * most, 4)
    real(real64) :: d(3), total(4), r, overlap
    integer :: k
    do k = 1, m
      d(1) = x(i) - x(others(k))
      d(2) = y(i) - y(others(k))
      d(3) = z(i) - z(others(k))
      d(:2) = d(:2) - box * ((d(:2) * (1 / box) + rounder) - rounder)
      r = sqrt(d(1)**2 + d(2)**2 + d(3)**2)
      overlap = max(1 - r, 0.0_real64)
      pair(k, :3) = (overlap**2 / r) * d
      pair(k, 4) = overlap**3
    end do
    total = 0
    !GCC$ novector
    do k = 1, m
      f(:, others(k)) = f(:, others(k)) - pair(k, :3)
      total = total + pair(k, :)
    end do
    f(:, i) = f(:, i) + total(:3)
    energy = energy + total(4)
  end subroutine
end module
