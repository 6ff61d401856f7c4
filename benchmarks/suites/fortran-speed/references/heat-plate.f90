! A step is a symmetric matrix M with eigenvalues between -1 and 1. There, x**steps is within 1e-13 of a Chebyshev
! series of degree about 7 * sqrt(steps), which Clenshaw's recurrence sums with one product by M for each degree.
module conduction
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  ! x**steps is the sum of weight(k) * T_k(x) for k up to `degree`. The weights are those of a random walk's distance.
  subroutine expand(steps, weight, degree)
    integer, intent(in) :: steps
    real(real64), intent(out) :: weight(0:steps)
    integer, intent(out) :: degree
    real(real64) :: tail
    weight = 0
    degree = mod(steps, 2)
    weight(degree) = 1
    do while (degree < steps .and. weight(degree) > 1e-20_real64)
      weight(degree + 2) = weight(degree) * (steps - degree) / (steps + degree + 2)
      degree = degree + 2
    end do
    weight(0) = weight(0) / 2
    weight = weight / sum(weight)
    tail = weight(degree)
    do while (tail < 1e-13_real64)
      degree = degree - 2
      tail = tail + weight(degree)
    end do
  end subroutine

  ! b = 2 M u - b + weight * initial, where 2 M is a cell's own share and those of its faces.
  subroutine advance(nx, ny, own, east, north, weight, initial, u, b)
    integer, value :: nx, ny
    real(real64), value :: weight
    real(real64), intent(in), dimension(0:nx + 1, 0:ny + 1) :: own, east, north, initial, u
    real(real64), intent(inout) :: b(0:nx + 1, 0:ny + 1)
    call sweep((nx + 2) * ny - 2, own(1, 1), east(1, 1), east(0, 1), north(1, 1), north(1, 0), &
               u(1, 1), u(2, 1), u(0, 1), u(1, 2), u(1, 0), weight, initial(1, 1), b(1, 1))
    call wrap(nx, ny, b)
  end subroutine

  ! The whole plate as one long row, ghost cells and all. Shifted arrays come as arguments of their own, since
  ! gfortran makes a slower loop if it sees that they overlap.
  subroutine sweep(m, own, east, west, north, south, u, u_east, u_west, u_north, u_south, weight, initial, b)
    integer, value :: m
    real(real64), value :: weight
    real(real64), intent(in), dimension(m) :: own, east, west, north, south, initial
    real(real64), intent(in), dimension(m) :: u, u_east, u_west, u_north, u_south
    real(real64), intent(inout) :: b(m)
    if (weight > 0) then  ! every other weight is 0
      b = (own * u - b) + (east * u_east + west * u_west) + (north * u_north + south * u_south + weight * initial)
    else
      b = (own * u - b) + (east * u_east + west * u_west) + (north * u_north + south * u_south)
    end if
  end subroutine

  ! Fills the ghost cells around the plate.
  subroutine wrap(nx, ny, a)
    integer, intent(in) :: nx, ny
    real(real64), intent(inout) :: a(0:nx + 1, 0:ny + 1)
    a(0, 1:ny) = a(nx, 1:ny)
    a(nx + 1, 1:ny) = a(1, 1:ny)
    a(:, 0) = a(:, ny)
    a(:, ny + 1) = a(:, 1)
  end subroutine
end module

program heat_plate
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  use conduction
  implicit none
  real(real64), allocatable :: plate(:, :), initial(:, :), own(:, :), east(:, :), north(:, :), b(:, :, :), weight(:)
  integer :: seed, nx, ny, steps, degree, term
  read *, seed, nx, ny, steps
  allocate (plate(nx, ny), weight(0:steps), b(0:nx + 1, 0:ny + 1, 0:1), source=0.0_real64)
  allocate (initial(0:nx + 1, 0:ny + 1), own(0:nx + 1, 0:ny + 1), source=0.0_real64)
  allocate (east(0:nx + 1, 0:ny + 1), north(0:nx + 1, 0:ny + 1), source=0.0_real64)
  call start(seed)
  call fill(plate, nx * ny)
  own(1:nx, 1:ny) = 1 / (plate + 1.5_real64)  ! 1 / k, for now
  call wrap(nx, ny, own)
  east(:nx, 1:ny) = 0.4_real64 / (own(:nx, 1:ny) + own(1:, 1:ny))
  north(1:nx, :ny) = 0.4_real64 / (own(1:nx, :ny) + own(1:nx, 1:ny + 1))
  own(1:nx, 1:ny) = 2 - (east(1:nx, 1:ny) + east(:nx - 1, 1:ny) + north(1:nx, 1:ny) + north(1:nx, :ny - 1))
  call fill(plate, nx * ny)
  initial(1:nx, 1:ny) = plate
  call expand(steps, weight, degree)
  do term = degree, 1, -1
    call advance(nx, ny, own, east, north, weight(term), initial, b(:, :, mod(term + 1, 2)), b(:, :, mod(term, 2)))
  end do
  ! The sum is weight(0) * initial + M b_1 - b_2, which is half of one more term.
  b(:, :, 0) = 2 * b(:, :, 0)
  call advance(nx, ny, own, east, north, 2 * weight(0), initial, b(:, :, 1), b(:, :, 0))
  plate = b(1:nx, 1:ny, 0) / 2
  call summarise(plate, nx * ny)
end program
