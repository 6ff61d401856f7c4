module snapshots
  use, intrinsic :: iso_fortran_env, only: int32, real32, real64
  implicit none
contains
  subroutine save_snapshot(path, step, time, field)
    character(*), intent(in) :: path
    integer, intent(in) :: step
    real(real64), intent(in) :: time
    real(real64), allocatable, intent(in) :: field(:, :)
    integer :: unit, j
    open (newunit=unit, file=path, form='unformatted', status='replace')
    write (unit) 'SNAP', int(step, int32), time
    write (unit) int(lbound(field), int32), int(ubound(field), int32)
    do j = lbound(field, 2), ubound(field, 2)
      write (unit) real(field(:, j), real32)
    end do
    close (unit)
  end subroutine

  subroutine load_snapshot(path, step, time, field, status)
    character(*), intent(in) :: path
    integer, intent(out) :: step, status
    real(real64), intent(out) :: time
    real(real64), allocatable, intent(out) :: field(:, :)
    real(real32), allocatable :: stored(:, :)
    character(4) :: tag
    integer :: unit, error, lower(2), upper(2), j
    status = 1
    open (newunit=unit, file=path, form='unformatted', status='old', action='read', iostat=error)
    if (error /= 0) return
    status = 2
    reading: block
      read (unit, iostat=error) tag, step, time
      if (error /= 0) exit reading
      if (tag /= 'SNAP') exit reading
      read (unit, iostat=error) lower, upper
      if (error /= 0) exit reading
      allocate (stored(lower(1):upper(1), lower(2):upper(2)))
      do j = lower(2), upper(2)
        read (unit, iostat=error) stored(:, j)
        if (error /= 0) exit reading
      end do
      allocate (field(lower(1):upper(1), lower(2):upper(2)))
      field(:, :) = stored
      status = 0
    end block reading
    close (unit)
  end subroutine
end module
