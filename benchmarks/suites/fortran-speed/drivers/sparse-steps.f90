program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, draw, summarise
  use propagation, only: advance
  implicit none
  integer, allocatable :: row(:), column(:)
  real(real64), allocatable :: value(:), x(:, :)
  integer :: seed, n, entries, vectors, steps
  read *, seed, n, entries, vectors, steps
  call start(seed)
  allocate (row(entries), column(entries), value(entries), x(n, vectors))
  call draw(row, entries, n)
  call draw(column, entries, n)
  call fill(value, entries)
  call fill(x, n * vectors)
  value = value / 16
  call advance(n, entries, row, column, value, vectors, steps, x)
  call summarise(x, n * vectors)
end program
