program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use traces, only: read_trace
  implicit none
  real(real64), allocatable :: samples(:)
  integer :: pieces, piece, repeats, n, bytes(200), unit, last, i, k
  logical :: opened

  read *, pieces, last
  open (newunit=unit, file='line.dat', access='stream', status='replace')
  do piece = 1, pieces
    read *, repeats, n, bytes(:n)
    write (unit) ((char(bytes(i)), i = 1, n), k = 1, repeats)
  end do
  close (unit)
  do k = last, 1, -1
    call read_trace('line.dat', k, samples)
    inquire (file='line.dat', opened=opened)
    print *, allocated(samples), opened
    if (allocated(samples)) print *, size(samples), samples(::size(samples) / 20 + 1)
  end do
end program
