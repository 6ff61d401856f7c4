program particle_groups
  use iso_fortran_env, only: dp => real64
  implicit none
  type :: particle
    character(12) :: species
    integer :: mass
    real(dp) :: r(3)
  end type particle
  type(particle), allocatable :: rest(:), group(:)
  integer, allocatable :: totals(:)
  integer :: n, i, k, best
  real(dp) :: centre(3), moment

  read (*, *) n
  allocate (rest(n))
  read (*, *) rest
  do while (size(rest) > 0)
    totals = [(sum(rest%mass, rest%species == rest(i)%species), i=1, size(rest))]
    best = maxloc(totals, 1)
    do i = 1, size(rest)
      if (totals(i) == totals(best) .and. llt(rest(i)%species, rest(best)%species)) best = i
    end do
    group = pack(rest, rest%species == rest(best)%species)
    rest = pack(rest, rest%species /= group(1)%species)
    centre = [(sum(group%mass * group%r(k)), k=1, 3)] / totals(best)
    moment = sum([(group(i)%mass * sum((group(i)%r - centre)**2), i=1, size(group))])
    print *, group(1)%species, size(group), totals(best), centre, sqrt(moment / totals(best))
  end do
end program particle_groups
