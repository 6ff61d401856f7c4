program summary
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  character(1001) :: header, line
  character(200) :: path, wanted
  character(40) :: names(50), station, text
  real(real64) :: lowest(50) = huge(1.0_real64), total(50) = 0, x
  integer :: counts(50) = 0, n = 0, gaps = 0, unit, error, k

  call get_command_argument(1, path)
  call get_command_argument(2, wanted)
  open (newunit=unit, file=path, status='old', action='read')
  read (unit, '(a)') header
  do
    read (unit, '(a)', iostat=error) line
    if (error /= 0) exit
    if (line == '' .or. line(1:1) == '#') cycle
    station = field(line, column('station'))
    k = findloc(names(:n) == station, .true., 1)
    if (k == 0) then
      n = n + 1
      k = n
      names(k) = station
    end if
    text = field(line, column(wanted))
    if (text == '' .or. text == 'NA') then
      gaps = gaps + 1
      cycle
    end if
    read (text, *) x
    counts(k) = counts(k) + 1
    lowest(k) = min(lowest(k), x)
    total(k) = total(k) + x
  end do
  close (unit)
  open (newunit=unit, file='summary.txt', status='replace')
  do k = 1, n
    if (counts(k) == 0) then
      write (unit, *) trim(names(k)), 0
    else
      write (unit, *) trim(names(k)), counts(k), lowest(k), total(k) / counts(k)
    end if
  end do
  close (unit)
  print *, n, gaps
contains
  character(40) function field(record, position)
    character(*), intent(in) :: record
    integer, intent(in) :: position
    character(:), allocatable :: rest
    integer :: i
    rest = trim(record) // ','
    do i = 2, position
      rest = rest(index(rest, ',') + 1:)
    end do
    field = adjustl(rest(:index(rest, ',') - 1))
  end function

  integer function column(name)
    character(*), intent(in) :: name
    column = 1
    do while (field(header, column) /= name)
      column = column + 1
    end do
  end function
end program
