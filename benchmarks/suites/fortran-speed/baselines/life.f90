program life
  use, intrinsic :: iso_fortran_env, only: int64
  use seeded
  implicit none
  integer, allocatable :: cells(:, :), new(:, :)
  integer :: seed, nx, ny, steps, step, i, j, east, west, north, south, around
  integer(int64) :: lived
  read *, seed, nx, ny, steps
  allocate (cells(nx, ny), new(nx, ny))
  call start(seed)
  call draw(cells, nx * ny, 3)
  cells = merge(1, 0, cells == 1)
  lived = 0
  do step = 1, steps
    do j = 1, ny
      north = modulo(j, ny) + 1
      south = modulo(j - 2, ny) + 1
      do i = 1, nx
        east = modulo(i, nx) + 1
        west = modulo(i - 2, nx) + 1
        around = cells(west, south) + cells(i, south) + cells(east, south) + cells(west, j) + cells(east, j) &
                 + cells(west, north) + cells(i, north) + cells(east, north)
        new(i, j) = merge(1, 0, around == 3 .or. (around == 2 .and. cells(i, j) == 1))
      end do
    end do
    cells = new
    lived = lived + sum(cells)
  end do
  print *, lived, checksum(cells, nx * ny)
end program
