program driver
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use seeded, only: start, fill, draw, checksum
  use table_output, only: write_rows
  implicit none
  character(64), allocatable :: lines(:)
  integer, allocatable :: id(:), size_class(:, :)
  real(real64), allocatable :: x(:, :)
  integer :: seed, n, batches, batch, i, j
  real(real64), parameter :: scales(12) = [(2.0_real64**i, i=-14, 19, 3)]
  integer(int64) :: total
  read *, seed, n, batches
  call start(seed)
  allocate (lines(n), id(n), size_class(4, n), x(4, n))
  lines = repeat('?', 64)
  total = 0
  do batch = 1, batches
    call draw(id, n, 99999999)
    call draw(size_class, 4 * n, 12)
    call fill(x, 4 * n)
    do i = 1, n
      id(i) = shiftr(id(i), 2 * size_class(1, i) - 2)
      do j = 1, 4
        x(j, i) = x(j, i) * scales(size_class(j, i))
      end do
    end do
    x(4, ::64) = (aint(x(4, ::64) * 64) + 0.5_real64) / 64  ! exact ties
    call write_rows(n, id, x, lines)
    total = ieor(total, checksum(transfer(lines, id), 16 * n))
  end do
  print *, total
end program
