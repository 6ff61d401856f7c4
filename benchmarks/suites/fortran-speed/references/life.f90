! A bit for each cell, and adders made of logical operations. The grid is cut into up to 64 bands of h rows, and bit b
! of a word belongs to band b. So a cell's neighbours are the same bit of the words around, and need no shifts.
module bit_life
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
contains
  ! The last band is bit `top`, and has only `rest` rows. Rows 0 and h + 1 are ghosts.
  subroutine advance(nx, h, top, rest, old, new)
    integer, value :: nx, h, top, rest
    integer(int64), intent(inout) :: old(nx, 0:h + 1), new(nx, 0:h + 1)
    integer(int64) :: low(0:nx + 1), high(0:nx + 1), keep, ones, carry, twos, fours
    integer :: i, j
    old(:, 0) = ior(shiftl(old(:, h), 1), shiftr(old(:, rest), iand(top, 63)))
    old(:, h + 1) = shiftr(old(:, 1), 1)
    old(:, rest + 1) = ior(old(:, rest + 1), shiftl(iand(old(:, 1), 1_int64), iand(top, 63)))
    do j = 1, h
      keep = maskr(merge(top + 1, top, j <= rest), int64)
      do i = 1, nx
        call add(old(i, j - 1), old(i, j), old(i, j + 1), low(i), high(i))
      end do
      low(0) = low(nx)
      high(0) = high(nx)
      low(nx + 1) = low(1)
      high(nx + 1) = high(1)
      do i = 1, nx
        call add(low(i - 1), low(i), low(i + 1), ones, carry)
        call add(high(i - 1), high(i), high(i + 1), twos, fours)
        ! The nine cells sum to 3, or to 4 with a live centre.
        fours = ieor(fours, iand(carry, twos))
        twos = ieor(carry, twos)
        new(i, j) = iand(iand(ieor(ones, fours), ieor(twos, fours)), iand(ior(ones, old(i, j)), keep))
      end do
    end do
  end subroutine

  ! Adds eight words into each of m counters, whose bits are worth 1, 2 and 4. Only what overflows has to be counted.
  subroutine tally(m, words, counter, lived)
    integer, value :: m
    integer(int64), intent(in) :: words(m, 8)
    integer(int64), intent(inout) :: counter(m, 0:2), lived
    integer(int64) :: eights(m), ones(3), twos(5), fours(2)
    integer :: i
    do i = 1, m
      call add(counter(i, 0), words(i, 1), words(i, 2), ones(1), twos(1))
      call add(ones(1), words(i, 3), words(i, 4), ones(2), twos(2))
      call add(counter(i, 1), twos(1), twos(2), twos(3), fours(1))
      call add(ones(2), words(i, 5), words(i, 6), ones(3), twos(4))
      call add(ones(3), words(i, 7), words(i, 8), counter(i, 0), twos(5))
      call add(twos(3), twos(4), twos(5), counter(i, 1), fours(2))
      call add(counter(i, 2), fours(1), fours(2), counter(i, 2), eights(i))
    end do
    lived = lived + 8 * sum(popcnt(eights))
  end subroutine

  subroutine add(a, b, c, low, high)
    integer(int64), value :: a, b, c
    integer(int64), intent(out) :: low, high
    low = ieor(ieor(a, b), c)
    high = ior(iand(a, b), iand(ieor(a, b), c))
  end subroutine
end module

program life
  use, intrinsic :: iso_fortran_env, only: int64
  use seeded
  use bit_life
  implicit none
  integer, allocatable :: cells(:)
  integer(int64), allocatable :: grid(:, :), counter(:, :)
  integer(int64) :: lived, total
  integer :: seed, nx, ny, steps, step, h, top, m, row, at, now
  read *, seed, nx, ny, steps
  h = (ny + 63) / 64
  top = (ny - 1) / h
  m = (nx * h + 7) / 8
  allocate (cells(nx), grid(nx * (h + 2) + 8, 0:1), counter(m, 0:2))
  grid = 0
  counter = 0
  call start(seed)
  ! The numbers are drawn and summed a row at a time, so the whole grid is never held as integers.
  do row = 0, ny - 1
    call draw(cells, nx, 3)
    at = nx * (mod(row, h) + 1)
    cells = merge(1, 0, cells == 1)
    grid(at + 1:at + nx, 0) = ior(grid(at + 1:at + nx, 0), shiftl(int(cells, int64), iand(row / h, 63)))
  end do
  lived = 0
  now = 0
  do step = 1, steps
    call advance(nx, h, top, ny - top * h, grid(:, now), grid(:, 1 - now))
    now = 1 - now
    grid(nx * (h + 1) + 1:nx + 8 * m, now) = 0  ! up to a multiple of eight words
    call tally(m, grid(nx + 1:, now), counter, lived)
  end do
  lived = lived + dot_product([1, 2, 4], sum(popcnt(counter), 1))
  total = 0
  do row = 0, ny - 1
    at = nx * (mod(row, h) + 1)
    cells = int(iand(shiftr(grid(at + 1:at + nx, now), iand(row / h, 63)), 1_int64))
    total = modulo(total + checksum(cells, nx), 2_int64**48)
  end do
  print *, lived, total
end program
