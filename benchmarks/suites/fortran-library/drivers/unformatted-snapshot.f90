program driver
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use snapshots, only: save_snapshot, load_snapshot
  implicit none
  real(real64), allocatable :: field(:, :), loaded(:, :)
  real(real32), allocatable :: column(:)
  real(real64) :: time, new_time
  character(4) :: tag
  integer :: step, new_step, lower(2), upper(2), records, short, unit, status, bytes, j
  logical :: exists, opened

  ! The file to load gets `records` records, and the last of them lacks `short` values.
  read *, tag, records, short, step, time, lower, upper
  allocate (field(lower(1):upper(1), lower(2):upper(2)), column(lower(1):upper(1)), loaded(1, 1))
  read *, field
  if (records >= 0) then
    open (newunit=unit, file='old.bin', form='unformatted', status='replace')
    if (records >= 1) write (unit) tag, step, time
    if (records >= 2) write (unit) lower, upper
    do j = 3, records
      write (unit) real(field(:upper(1) - merge(short, 0, j == records), lower(2) + j - 3), real32)
    end do
    close (unit)
  end if
  call load_snapshot('old.bin', new_step, new_time, loaded, status)
  inquire (file='old.bin', exist=exists, opened=opened)
  print *, status, exists, opened, allocated(loaded)
  if (status == 0 .and. allocated(loaded)) print *, new_step, new_time, lbound(loaded), ubound(loaded), loaded

  open (newunit=unit, file='new.bin', form='unformatted', status='replace')
  write (unit) (j, j = 1, 500)
  close (unit)
  call save_snapshot('new.bin', step, time, field)
  inquire (file='new.bin', size=bytes, opened=opened)
  print *, bytes, opened
  open (newunit=unit, file='new.bin', form='unformatted', status='old')
  read (unit) tag, new_step, new_time
  read (unit) lower, upper
  print *, tag, new_step, new_time, lower, upper
  do j = 1, size(field, 2)
    read (unit) column
    print *, real(column, real64)
  end do
end program
