! Advection and horizontal mixing of the tracers.
module transport
  use constants
  use settings
  use grid
  use fields
  use forcing, only: river_concentrations
  use flow, only: drag_coefficient
  implicit none
  private
  public :: advect, diffuse, update_density, update_mixing

  real(dp), external :: swdens
  external :: spinit, spadd, splink, spmult, spsolv

contains

  ! Moves the tracers with the water that passed each face in the last step of the flow, which
  ! was dt long. The same volumes changed the depths, so a uniform tracer stays uniform.
  subroutine advect(g, s, dt)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    real(dp), dimension(0:g%nx + 1, 0:g%ny + 1) :: old_volume, new_volume, conc, guess, first, second
    real(dp) :: from_river(n_tracers), entered(2, 2)
    integer :: m

    old_volume = g%area*(s%before%level - g%bed)
    new_volume = g%area*(s%col%level - g%bed)
    call check_outflow(g, s%passed, old_volume)
    from_river = river_concentrations(s%time - 0.5_dp*dt)
    do m = 1, n_tracers
      conc = s%col%conc(m)
      call net_gain(g, s%passed, conc, sea_water(m), from_river(m), first, entered(:, 1))
      guess = (old_volume*conc + first)/new_volume
      call net_gain(g, s%passed, guess, sea_water(m), from_river(m), second, entered(:, 2))
      where (g%wet) s%col%conc(m) = (old_volume*conc + 0.5_dp*(first + second))/new_volume
      s%ledger(m, by_sea:by_land) = s%ledger(m, by_sea:by_land) + 0.5_dp*sum(entered, dim=2)
    end do
  end subroutine advect

  subroutine check_outflow(g, passed, volume)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: passed(0:, 0:, :), volume(0:, 0:)
    real(dp) :: leaving
    integer :: i, j, n

    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      leaving = sum(max([passed(i, j, 1), passed(i, j, 2), -passed(i - 1, j, 1), -passed(i, j - 1, 2)], 0.0_dp))
      call require(leaving < 0.8_dp*volume(i, j), 'the tracers need a shorter step')
    end do
  end subroutine check_outflow

  ! What each cell gains of one tracer, and what enters from the sea and from the river.
  subroutine net_gain(g, passed, conc, at_sea, in_river, gain, entered)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: passed(0:, 0:, :), conc(0:, 0:), at_sea, in_river
    real(dp), intent(out) :: gain(0:, 0:), entered(2)
    real(dp) :: volume, carried
    integer :: i, j, axis

    gain = 0.0_dp
    entered = 0.0_dp
    do axis = 1, 2
      do i = 0, g%nx
        do j = 0, g%ny
          volume = passed(i, j, axis)
          select case (g%face(i, j, axis))
          case (inner_face)
            if (volume >= 0.0_dp) then
              carried = volume*upstream_value(g, conc, i, j, di(axis), dj(axis))
            else
              carried = volume*upstream_value(g, conc, i + di(axis), j + dj(axis), -di(axis), -dj(axis))
            end if
          case (sea_face)
            carried = volume*merge(at_sea, conc(1, j), volume > 0.0_dp)
            entered(by_sea) = entered(by_sea) + carried
          case (river_face)
            carried = volume*in_river
            entered(by_land) = entered(by_land) - carried
          case default
            cycle
          end select
          gain(i, j) = gain(i, j) - carried
          gain(i + di(axis), j + dj(axis)) = gain(i + di(axis), j + dj(axis)) + carried
        end do
      end do
    end do
  end subroutine net_gain

  ! The value on the face by which water leaves cell (i, j) in the direction (si, sj): third-order
  ! upwind with Koren's limiter, or the cell's own value if there is land behind it.
  pure real(dp) function upstream_value(g, conc, i, j, si, sj) result(edge)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: conc(0:, 0:)
    integer, intent(in) :: i, j, si, sj
    real(dp) :: back, ahead, sense

    edge = conc(i, j)
    if (.not. g%wet(i - si, j - sj)) return
    sense = sign(1.0_dp, conc(i + si, j + sj) - edge)
    ahead = sense*(conc(i + si, j + sj) - edge)
    back = sense*(edge - conc(i - si, j - sj))
    edge = edge + sense*max(0.0_dp, min(back, (back + 2.0_dp*ahead)/6.0_dp, ahead))
  end function upstream_value

  ! Sediment in suspension adds its weight to that of the water.
  subroutine update_density(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp) :: clear
    integer :: n

    do n = 1, g%n_wet
      associate (c => s%col(g%wet_i(n), g%wet_j(n)))
        clear = swdens(c%conc(salt), c%conc(heat))
        c%density = clear - rho_water + sum(c%conc(mud:sand))*(1.0_dp - clear/rho_grain)
      end associate
    end do
  end subroutine update_density

  ! Smagorinsky's eddy viscosity, whose length is cut short near land. Tracers are also spread by
  ! shear in the vertical (Elder) and by the gravitational circulation, which depth averaging hides.
  subroutine update_mixing(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), dimension(2, g%nx, g%ny) :: of_u, of_v, of_density
    real(dp) :: strain, length, h, friction_speed, exchange_speed, vertical
    integer :: i, j, n

    of_u = gradient(g, s%col%discharge(1)/(s%col%level - g%bed))
    of_v = gradient(g, s%col%discharge(2)/(s%col%level - g%bed))
    of_density = gradient(g, s%col%density)
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      h = depth_at(g, s%col, i, j)
      strain = sqrt(2.0_dp*(of_u(1, i, j)**2 + of_v(2, i, j)**2) + (of_u(2, i, j) + of_v(1, i, j))**2)
      length = 1.0_dp/(1.0_dp/(smagorinsky*sqrt(g%area)) + 1.0_dp/g%offshore(i, j))
      friction_speed = sqrt(drag_coefficient(g%manning(i, j), h))*norm2(velocity_at(g, s%col, i, j))
      vertical = 1.0e-3_dp + 0.067_dp*friction_speed*h
      exchange_speed = gravity*norm2(of_density(:, i, j))*h**3/(48.0_dp*rho_water*vertical)
      s%col(i, j)%viscosity = length**2*strain
      s%col(i, j)%diffusivity = background_mixing + s%col(i, j)%viscosity + elder*friction_speed*h &
        + gravitational_mixing*(exchange_speed*h)**2/vertical
    end do
  end subroutine update_mixing

  ! Diffusion over dt by the theta method. Nothing diffuses through the mouth or the head.
  ! Sediment keeps near the bed, and is spread less than the rest.
  subroutine diffuse(g, s, dt)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    real(dp), dimension(g%n_wet) :: volume, conc, applied, rhs
    real(dp) :: dispersal(n_tracers), assembled
    integer :: m, n, failed

    dispersal = 1.0_dp
    dispersal(mud:sand) = sediment_dispersal
    do n = 1, g%n_wet
      volume(n) = g%area*depth_at(g, s%col, g%wet_i(n), g%wet_j(n))
    end do
    assembled = 0.0_dp
    do m = 1, n_tracers
      if (dispersal(m) /= assembled) call assemble(g, s%col, volume, dispersal(m)*implicitness*dt)
      assembled = dispersal(m)
      conc = pack(s%col%conc(m), g%wet)
      call spmult(conc, applied)
      rhs = volume*conc - (applied - volume*conc)*(1.0_dp - implicitness)/implicitness
      call spsolv(rhs, conc, failed)
      call require(failed == 0, 'the diffusion did not converge')
      do n = 1, g%n_wet
        s%col(g%wet_i(n), g%wet_j(n))%conc(m) = conc(n)
      end do
    end do
  end subroutine diffuse

  ! The volumes on the diagonal, and a link through each inner face. The two half cells on either
  ! side of a face conduct in series.
  subroutine assemble(g, col, volume, span)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    real(dp), intent(in) :: volume(:), span
    real(dp) :: here, there
    integer :: i, j, n, axis, other

    call spinit(g%n_wet)
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      call spadd(n, n, volume(n))
      do axis = 1, 2
        if (g%face(i, j, axis) /= inner_face) cycle
        other = g%number(i + di(axis), j + dj(axis))
        here = volume(n)*col(i, j)%diffusivity
        there = volume(other)*col(i + di(axis), j + dj(axis))%diffusivity
        call splink(n, other, 2.0_dp*span*here*there/((here + there)*g%spacing(axis)**2))
      end do
    end do
  end subroutine assemble

end module transport
