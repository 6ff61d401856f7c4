program heat_plate
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: k(:, :), u(:, :), new(:, :)
  integer :: seed, nx, ny, steps, step, i, j, east, west, north, south
  read *, seed, nx, ny, steps
  allocate (k(nx, ny), u(nx, ny), new(nx, ny))
  call start(seed)
  call fill(k, nx * ny)
  call fill(u, nx * ny)
  k = k + 1.5_real64
  do step = 1, steps
    do j = 1, ny
      north = modulo(j, ny) + 1
      south = modulo(j - 2, ny) + 1
      do i = 1, nx
        east = modulo(i, nx) + 1
        west = modulo(i - 2, nx) + 1
        new(i, j) = u(i, j) + 0.1_real64 * (face(k(i, j), k(east, j)) * (u(east, j) - u(i, j)) &
                                            + face(k(i, j), k(west, j)) * (u(west, j) - u(i, j)) &
                                            + face(k(i, j), k(i, north)) * (u(i, north) - u(i, j)) &
                                            + face(k(i, j), k(i, south)) * (u(i, south) - u(i, j)))
      end do
    end do
    u = new
  end do
  call summarise(u, nx * ny)
contains
  pure real(real64) function face(a, b)
    real(real64), intent(in) :: a, b
    face = 2 * a * b / (a + b)
  end function
end program
