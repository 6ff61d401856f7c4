program fixed_width_cards
  use iso_fortran_env, only: dp => real64
  implicit none
  character(80) :: line
  integer :: station, counts(3), records, status
  real(dp) :: temperature, pressure

  records = 0
  do
    read (*, '(a)', iostat=status) line
    if (status /= 0) exit
    if (line(1:1) == '*') cycle
    read (line, '(bn, i4, 6x, f6.2, f10.3, 3i3)') station, temperature, pressure, counts
    print *, station, temperature, pressure, sum(counts)
    records = records + 1
  end do
  print *, records
end program fixed_width_cards
