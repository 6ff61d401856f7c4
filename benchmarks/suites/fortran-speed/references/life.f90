! One byte for a cell, ghost cells, and a rule without branches, so that the loop is vectorised.
program life
  use, intrinsic :: iso_fortran_env, only: int8, int16, int64
  use seeded
  implicit none
  integer, allocatable :: cells(:, :)
  integer(int8), allocatable :: grid(:, :, :)
  integer :: seed, nx, ny, steps, step
  integer(int64) :: lived
  read *, seed, nx, ny, steps
  allocate (cells(nx, ny), grid(0:nx + 1, 0:ny + 1, 0:1))
  call start(seed)
  call draw(cells, nx * ny, 3)
  grid = 0
  grid(1:nx, 1:ny, 0) = merge(1_int8, 0_int8, cells == 1)
  lived = 0
  do step = 1, steps
    call advance(nx, ny, grid(:, :, mod(step - 1, 2)), grid(:, :, mod(step, 2)), lived)
  end do
  cells = grid(1:nx, 1:ny, mod(steps, 2))
  print *, lived, checksum(cells, nx * ny)
contains
  subroutine advance(nx, ny, old, new, lived)
    integer, intent(in) :: nx, ny
    integer(int8), intent(inout) :: old(0:nx + 1, 0:ny + 1), new(0:nx + 1, 0:ny + 1)
    integer(int64), intent(inout) :: lived
    integer(int8) :: around
    integer(int16) :: alive
    integer :: i, j
    old(0, 1:ny) = old(nx, 1:ny)
    old(nx + 1, 1:ny) = old(1, 1:ny)
    old(:, 0) = old(:, ny)
    old(:, ny + 1) = old(:, 1)
    do j = 1, ny
      alive = 0
      do i = 1, nx
        around = old(i - 1, j - 1) + old(i, j - 1) + old(i + 1, j - 1) + old(i - 1, j) + old(i + 1, j) &
                 + old(i - 1, j + 1) + old(i, j + 1) + old(i + 1, j + 1)
        new(i, j) = merge(1_int8, 0_int8, ior(around, old(i, j)) == 3_int8)
        alive = alive + new(i, j)
      end do
      lived = lived + alive
    end do
  end subroutine
end program
