! Oyster larvae as Lagrangian particles. Each stands for a share of the spawn of one bed, which
! dwindles as they die or settle.
module particles
  use, intrinsic :: iso_fortran_env, only: int64
  use constants
  use settings
  use grid
  use fields
  implicit none
  private
  public :: larva, swarm, spawn, advance_swarm, report_swarm, drift

  integer, parameter :: unborn = 0, afloat = 1, exported = 2
  integer(int64), parameter :: modulus = 2147483647_int64

  type larva
    real(dp) :: position(2) = 0.0_dp, origin(2) = 0.0_dp
    real(dp) :: birth = 0.0_dp
    real(dp) :: share = 1.0_dp           ! of its first number, those still swimming
    real(dp) :: maturity = 0.0_dp        ! ready to settle at about one
    real(dp) :: crowding = 0.0_dp        ! shares of others for each km2 around it
    real(dp) :: salt_dose = 0.0_dp       ! salinity times days
    real(dp) :: path = 0.0_dp
    integer(int64) :: stream = 1
    integer :: home = 1, phase = unborn
  end type larva

  type swarm
    type(larva), allocatable :: member(:)
    real(dp), allocatable :: spat(:, :)  ! the shares that have settled in each cell
  end type swarm

contains

  ! The minimal standard generator of Park and Miller, with their later multiplier.
  ! Each larva has its own stream.
  subroutine draw(stream, values)
    integer(int64), intent(inout) :: stream
    real(dp), intent(out) :: values(:)
    integer :: k

    do k = 1, size(values)
      stream = mod(48271_int64*stream, modulus)
      values(k) = real(stream, dp)/real(modulus, dp)
    end do
  end subroutine draw

  ! Scatters the larvae evenly over the wet part of each bed, and over the hours of spawning.
  subroutine spawn(g, brood)
    type(mesh), intent(in) :: g
    type(swarm), intent(out) :: brood
    integer(int64) :: master
    real(dp) :: chance(3), point(2)
    integer :: n, home, attempt

    allocate (brood%member(n_beds*larvae_per_bed))
    allocate (brood%spat(g%nx, g%ny), source=0.0_dp)
    master = seed
    do n = 1, size(brood%member)
      home = 1 + mod(n - 1, n_beds)
      do attempt = 1, 100
        call draw(master, chance)
        point = site_position(spawning_bed(1:2, home)) &
          + spawning_bed(3, home)*km*sqrt(chance(1))*[cos(2.0_dp*pi*chance(2)), sin(2.0_dp*pi*chance(2))]
        if (host_cell(g, point) > 0) exit
      end do
      call require(attempt <= 100, 'a spawning bed is on land')
      brood%member(n) = larva(position=point, origin=point, birth=spawning_hours*hour*chance(3), &
        stream=1 + mod(69621_int64*master + n, modulus - 1), home=home)
    end do
  end subroutine spawn

  ! The number of the wet cell that holds a point, or zero if none does.
  pure integer function host_cell(g, point)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: point(2)
    integer :: n

    host_cell = 0
    do n = 1, g%n_wet
      if (abs(point(2) - g%y(g%wet_j(n))) > 0.5_dp*g%spacing(2)) cycle
      if (abs(point(1) - g%x(g%wet_i(n))) > 0.5_dp*g%spacing(1)) cycle
      host_cell = n
      return
    end do
  end function host_cell

  ! The centre at or before a coordinate, and the fraction of the way to the next.
  pure subroutine bracket(centres, coordinate, lower, fraction)
    real(dp), intent(in) :: centres(0:), coordinate
    integer, intent(out) :: lower
    real(dp), intent(out) :: fraction

    lower = 0
    do while (lower < ubound(centres, 1) - 1)
      if (centres(lower + 1) > coordinate) exit
      lower = lower + 1
    end do
    fraction = min(max((coordinate - centres(lower))/(centres(lower + 1) - centres(lower)), 0.0_dp), 1.0_dp)
  end subroutine bracket

  ! The current at a point, bilinear in space, when a part of the last step of the flow had gone.
  ! It falls to zero on land. Beyond the mouth it is that of the first column of cells.
  function current(g, s, point, part) result(u)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    real(dp), intent(in) :: point(2), part
    real(dp) :: u(2), fx, fy, weight
    integer :: i0, j0, a, b, i, j

    call bracket(g%x, point(1), i0, fx)
    call bracket(g%y, point(2), j0, fy)
    u = 0.0_dp
    do a = 0, 1
      do b = 0, 1
        i = max(i0 + a, 1)
        j = j0 + b
        if (.not. g%wet(i, j)) cycle
        weight = merge(fx, 1.0_dp - fx, a == 1)*merge(fy, 1.0_dp - fy, b == 1)
        u = u + weight*((1.0_dp - part)*velocity_at(g, s%before, i, j) + part*velocity_at(g, s%col, i, j))
      end do
    end do
  end function current

  ! How far the water at a point moved in that step, by the classical Runge-Kutta method.
  function drift(g, s, point, dt) result(shift)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    real(dp), intent(in) :: point(2), dt
    real(dp) :: shift(2), k1(2), k2(2), k3(2), k4(2)

    k1 = current(g, s, point, 0.0_dp)
    k2 = current(g, s, point + 0.5_dp*dt*k1, 0.5_dp)
    k3 = current(g, s, point + 0.5_dp*dt*k2, 0.5_dp)
    k4 = current(g, s, point + dt*k3, 1.0_dp)
    shift = dt*(k1 + 2.0_dp*(k2 + k3) + k4)/6.0_dp
  end function drift

  subroutine advance_swarm(g, s, brood, dt)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    type(swarm), intent(inout) :: brood
    real(dp), intent(in) :: dt
    integer :: n

    where (brood%member%phase == unborn .and. brood%member%birth < s%time) brood%member%phase = afloat
    call measure_crowding(brood%member)
    do n = 1, size(brood%member)
      if (brood%member(n)%phase /= afloat) cycle
      call develop(g, s, brood%member(n), brood%spat, dt)
      call swim(g, s, brood%member(n), dt)
    end do
  end subroutine advance_swarm

  ! Predators gather where larvae are dense. The density is an estimate with Wendland's kernel.
  subroutine measure_crowding(member)
    type(larva), intent(inout) :: member(:)
    real(dp) :: q, total
    integer :: a, b

    do a = 1, size(member)
      if (member(a)%phase /= afloat) cycle
      total = 0.0_dp
      do b = 1, size(member)
        if (b == a .or. member(b)%phase /= afloat) cycle
        q = sqrt(sum((member(a)%position - member(b)%position)**2))/(crowding_radius*km)
        if (q < 1.0_dp) total = total + member(b)%share*(1.0_dp - q)**4*(1.0_dp + 4.0_dp*q)
      end do
      member(a)%crowding = 7.0_dp*total/(pi*crowding_radius**2)
    end do
  end subroutine measure_crowding

  ! Growth needs warmth, food and water fit for shells. Fresh water kills. Larvae that are ready
  ! settle where the current is slack and the bed is not muddy.
  subroutine develop(g, s, one, spat, dt)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    type(larva), intent(inout) :: one
    real(dp), intent(inout) :: spat(:, :)
    real(dp), intent(in) :: dt
    real(dp) :: days, pace, loss, readiness, footing, settled
    integer :: n, i, j

    n = host_cell(g, one%position)
    i = g%wet_i(n)
    j = g%wet_j(n)
    days = dt/day
    associate (c => s%col(i, j))
      pace = exp(0.07_dp*(c%conc(heat) - 20.0_dp))*c%conc(phyto)/(c%conc(phyto) + 0.5_dp)
      one%maturity = one%maturity + days*pace*tanh(c%aragonite)/development_days
      one%salt_dose = one%salt_dose + days*c%conc(salt)
      loss = natural_loss + crowding_loss*one%crowding + 2.0_dp*exp(-c%conc(salt)/4.0_dp)
      one%share = one%share*exp(-loss*days)
      readiness = one%maturity**2/(1.0_dp + one%maturity**2)
      footing = c%bed(sand)/sum(c%bed)/(1.0_dp + c%bed_stress/deposition_stress)
    end associate
    settled = one%share*(1.0_dp - exp(-40.0_dp*days*readiness*footing/depth_at(g, s%col, i, j)))
    one%share = one%share - settled
    spat(i, j) = spat(i, j) + settled
  end subroutine develop

  ! Older larvae keep near the bed while the tide falls, and so lose less ground on the ebb. Eddies
  ! add a random walk. A step that would end on land is tried along each axis, then given up.
  subroutine swim(g, s, one, dt)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    type(larva), intent(inout) :: one
    real(dp), intent(in) :: dt
    real(dp), parameter :: allowed(2, 3) = reshape([1.0_dp, 1.0_dp, 1.0_dp, 0.0_dp, 0.0_dp, 1.0_dp], [2, 3])
    real(dp) :: falling, exposure, chance(2), shift(2), goal(2)
    integer :: n, i, j, attempt

    n = host_cell(g, one%position)
    i = g%wet_i(n)
    j = g%wet_j(n)
    falling = 0.5_dp*(1.0_dp + tanh((s%before(i, j)%level - s%col(i, j)%level)/(2.0e-5_dp*dt)))
    exposure = 1.0_dp - ebb_shelter*falling*one%maturity/(one%maturity + 0.1_dp)
    call draw(one%stream, chance)
    shift = exposure*drift(g, s, one%position, dt) + (2.0_dp*chance - 1.0_dp)*sqrt(6.0_dp*s%col(i, j)%diffusivity*dt)
    do attempt = 1, 3
      goal = one%position + allowed(:, attempt)*shift
      if (goal(1) < 0.0_dp) one%phase = exported
      if (one%phase == exported .or. host_cell(g, goal) > 0) then
        one%path = one%path + norm2(goal - one%position)
        one%position = goal
        exit
      end if
    end do
  end subroutine swim

  ! How well the beds supply one another: the mean share that a bed's larvae bring near each bed,
  ! where nearness falls off as a Gaussian of twice the bed's radius.
  function connectivity(member) result(supply)
    type(larva), intent(in) :: member(:)
    real(dp) :: supply(n_beds, n_beds), offset(2)
    integer :: n, to

    supply = 0.0_dp
    do n = 1, size(member)
      if (member(n)%phase /= afloat) cycle
      do to = 1, n_beds
        offset = (member(n)%position - site_position(spawning_bed(1:2, to)))/(2.0_dp*spawning_bed(3, to)*km)
        supply(member(n)%home, to) = supply(member(n)%home, to) + member(n)%share*exp(-0.5_dp*sum(offset**2))
      end do
    end do
    supply = supply/larvae_per_bed
  end function connectivity

  subroutine report_swarm(g, brood)
    type(mesh), intent(in) :: g
    type(swarm), intent(in) :: brood
    real(dp), allocatable :: weight(:), east(:), north(:)
    real(dp) :: centre(2), total, supply(n_beds, n_beds)
    integer :: home, n

    call heading('Larvae of each bed')
    n = size(brood%member)
    supply = connectivity(brood%member)
    allocate (weight(n), east(n), north(n))
    associate (m => brood%member)
      east = (m%position(1) - m%origin(1))/km
      north = (m%position(2) - m%origin(2))/km
      do home = 1, n_beds
        weight = merge(m%share, 0.0_dp, m%home == home)
        total = sum(weight)
        weight = weight/total
        centre = [sum(weight*east), sum(weight*north)]
        call put('alive, maturity, salt dose', [total/larvae_per_bed, sum(weight*m%maturity), sum(weight*m%salt_dose)])
        call put('drift, spread, path (km)', [centre, &
          sqrt(sum(weight*((east - centre(1))**2 + (north - centre(2))**2))), sum(weight*m%path)/km])
        call put('retained, all supplied', [supply(home, home), sum(supply(home, :))])
      end do
      call put('exported, mean crowding', [sum(m%share, mask=m%phase == exported)/n, sum(m%crowding)/n])
    end associate
    total = sum(brood%spat)
    centre = [dot_product(sum(brood%spat, dim=2), g%x(1:g%nx)), dot_product(sum(brood%spat, dim=1), g%y(1:g%ny))]
    call put('settled, centre (km)', [total/n, centre/(total*km)])
  end subroutine report_swarm

end module particles
