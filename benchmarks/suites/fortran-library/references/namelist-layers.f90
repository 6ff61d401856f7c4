program layers
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  character(60) :: title = 'untitled'
  character(200) :: path
  integer :: steps = 100, nx = 16, ny = 16, unit, error, i
  real(real64) :: dt = 0.1_real64, levels(4) = [1000, 850, 500, 250]
  logical :: restart = .false.
  namelist /run/ title, steps, dt, restart
  namelist /grid/ nx, ny, levels

  do i = 2, command_argument_count()
    call get_command_argument(i, path)
    open (newunit=unit, file=path, status='old', action='read', iostat=error)
    if (error /= 0) then
      print '(2a)', 'missing ', trim(path)
      cycle
    end if
    read (unit, nml=run, iostat=error)
    rewind (unit)
    read (unit, nml=grid, iostat=error)
    close (unit)
    print '(2a)', 'read ', trim(path)
  end do
  call get_command_argument(1, path)
  open (newunit=unit, file=path, status='replace')
  write (unit, *) 'title ', trim(title)
  write (unit, *) 'duration', steps * dt
  write (unit, *) 'restart', restart
  write (unit, *) 'cells', nx * ny
  write (unit, *) 'levels', levels
  close (unit)
end program
