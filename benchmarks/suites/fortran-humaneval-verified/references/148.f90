program planets_between
  implicit none
  character(len=7), parameter :: planets(*) = [character(len=7) :: 'Mercury', 'Venus', 'Earth', 'Mars', &
      'Jupiter', 'Saturn', 'Uranus', 'Neptune']
  character(len=1000) :: a, b
  integer :: i, p, q

  read (*, '(a)') a
  read (*, '(a)') b
  p = findloc(planets == a, .true., dim=1)
  q = findloc(planets == b, .true., dim=1)
  if (p == 0 .or. q == 0) stop
  do i = min(p, q) + 1, max(p, q) - 1
    write (*, '(a, 1x)', advance='no') trim(planets(i))
  end do
end program planets_between
