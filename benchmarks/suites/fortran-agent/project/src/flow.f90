! The shallow water equations by finite volumes: linear reconstruction with van Albada's limiter,
! the HLL flux with the shear wave restored, and Heun's method in time.
!
! The pressure is written in terms of the level, less its part at rest (Liang and Borthwick,
! 2009), so that still water stays still over any bed. A triple on a face is the level, the
! velocity through the face and the velocity along it; a flux has the same order.
module flow
  use constants
  use settings
  use grid
  use fields
  use forcing, only: ramp, sea_level, river_discharge
  implicit none
  private
  public :: advance_flow, set_slow_forces, drag_coefficient

  real(dp), parameter :: least_depth = 0.2_dp

contains

  ! Advances the flow and the clock by dt, and records the water that passes each face.
  subroutine advance_flow(g, s, dt, substeps)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    integer, intent(in) :: substeps
    type(column), allocatable :: trial(:, :)
    real(dp), allocatable :: first(:, :, :), second(:, :, :)
    real(dp) :: tau, time
    integer :: k

    tau = dt/substeps
    call check_stability(g, s%col, tau)
    s%before = s%col
    s%passed = 0.0_dp
    do k = 1, substeps
      time = s%time + (k - 1)*tau
      call tendency(g, s%col, time, 0.5_dp*tau, first, s%passed)
      trial = s%col
      call apply(g, first, tau, trial)
      call tendency(g, trial, time + tau, 0.5_dp*tau, second, s%passed)
      call apply(g, first + second, 0.5_dp*tau, s%col)
    end do
    s%time = s%time + dt
    s%ledger(water, by_sea) = s%ledger(water, by_sea) + sum(s%passed(0, :, 1))
    s%ledger(water, by_land) = s%ledger(water, by_land) - sum(s%passed(g%nx, :, 1))
  end subroutine advance_flow

  subroutine check_stability(g, col, tau)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    real(dp), intent(in) :: tau
    real(dp) :: h, courant
    integer :: n

    do n = 1, g%n_wet
      h = depth_at(g, col, g%wet_i(n), g%wet_j(n))
      call require(h > least_depth, 'a cell has run dry')
      courant = tau*sum((abs(col(g%wet_i(n), g%wet_j(n))%discharge)/h + sqrt(gravity*h))/g%spacing)
      call require(courant < 1.0_dp, 'the flow needs more substeps')
    end do
  end subroutine check_stability

  subroutine apply(g, rate, tau, col)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: rate(:, :, :), tau
    type(column), intent(inout) :: col(0:, 0:)
    integer :: i, j

    do i = 1, g%nx
      do j = 1, g%ny
        col(i, j)%level = col(i, j)%level + tau*rate(i, j, 1)
        col(i, j)%discharge = col(i, j)%discharge + tau*rate(i, j, 2:3)
      end do
    end do
  end subroutine apply

  ! The rates of change of level and discharge. The water that these fluxes carry in the time
  ! span is added to passed; a cell answers for the faces ahead of it, and for the mouth.
  subroutine tendency(g, col, time, span, rate, passed)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    real(dp), intent(in) :: time, span
    real(dp), allocatable, intent(out) :: rate(:, :, :)
    real(dp), intent(inout) :: passed(0:, 0:, :)
    real(dp) :: behind(3), ahead(3), net(3), tilt
    integer :: i, j, axis, ib, jb

    allocate (rate(g%nx, g%ny, 3), source=0.0_dp)
    !$omp parallel do private(j, axis, ib, jb, behind, ahead, net, tilt)
    do i = 1, g%nx
      do j = 1, g%ny
        if (.not. g%wet(i, j)) cycle
        rate(i, j, 2:3) = body_forces(g, col, i, j)
        do axis = 1, 2
          ib = i - di(axis)
          jb = j - dj(axis)
          behind = face_flux(g, col, ib, jb, axis, time)
          ahead = face_flux(g, col, i, j, axis, time)
          net = (behind - ahead)/g%spacing(axis)
          tilt = (g%sill(i, j, axis) - g%sill(ib, jb, axis))/g%spacing(axis)
          rate(i, j, 1) = rate(i, j, 1) + net(1)
          rate(i, j, 1 + axis) = rate(i, j, 1 + axis) + net(2) - gravity*col(i, j)%level*tilt
          rate(i, j, 4 - axis) = rate(i, j, 4 - axis) + net(3)
          passed(i, j, axis) = passed(i, j, axis) + span*ahead(1)*g%spacing(3 - axis)
          if (ib == 0) passed(0, j, 1) = passed(0, j, 1) + span*behind(1)*g%spacing(2)
        end do
      end do
    end do
    !$omp end parallel do
  end subroutine tendency

  ! Manning's law as a quadratic drag.
  elemental real(dp) function drag_coefficient(manning, depth)
    real(dp), intent(in) :: manning, depth

    drag_coefficient = gravity*manning**2/depth**(1.0_dp/3.0_dp)
  end function drag_coefficient

  ! Rotation, friction at the bed, eddy viscosity with free slip at the shore, and the slow forces.
  function body_forces(g, col, i, j) result(force)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    integer, intent(in) :: i, j
    real(dp) :: force(2), u(2), h, exchange
    integer :: axis, side, in, jn

    h = depth_at(g, col, i, j)
    u = velocity_at(g, col, i, j)
    force = col(i, j)%push + g%coriolis*h*[u(2), -u(1)] - drag_coefficient(g%manning(i, j), h)*norm2(u)*u
    do axis = 1, 2
      do side = -1, 1, 2
        in = i + side*di(axis)
        jn = j + side*dj(axis)
        if (.not. g%wet(in, jn)) cycle
        exchange = 0.5_dp*(col(i, j)%viscosity + col(in, jn)%viscosity)*min(h, depth_at(g, col, in, jn))
        force = force + exchange*(velocity_at(g, col, in, jn) - u)/g%spacing(axis)**2
      end do
    end do
  end function body_forces

  function face_flux(g, col, i, j, axis, time) result(flux)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    integer, intent(in) :: i, j, axis
    real(dp), intent(in) :: time
    real(dp) :: flux(3), left(3), right(3), sill

    sill = g%sill(i, j, axis)
    if (g%wet(i, j)) left = edge_triple(g, col, i, j, axis, 1)
    if (g%wet(i + di(axis), j + dj(axis))) right = edge_triple(g, col, i + di(axis), j + dj(axis), axis, -1)
    select case (g%face(i, j, axis))
    case (inner_face)
      flux = riemann_flux(left, right, sill)
    case (sea_face)
      flux = mouth_flux(right, sea_level(g%y(j), time), sill)
    case (river_face)
      flux = head_flux(left, river_discharge(time)*g%river_share(j)/g%spacing(2), sill)
    case default
      if (g%wet(i, j)) then
        flux = riemann_flux(left, reflected(left), sill)
      else
        flux = riemann_flux(reflected(right), right, sill)
      end if
      flux(1) = 0.0_dp
      flux(3) = 0.0_dp
    end select
  end function face_flux

  pure function reflected(triple) result(image)
    real(dp), intent(in) :: triple(3)
    real(dp) :: image(3)

    image = [triple(1), -triple(2), triple(3)]
  end function reflected

  pure function cell_triple(g, col, i, j, axis) result(triple)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    integer, intent(in) :: i, j, axis
    real(dp) :: triple(3), h

    h = col(i, j)%level - g%bed(i, j)
    triple = [col(i, j)%level, col(i, j)%discharge(axis)/h, col(i, j)%discharge(3 - axis)/h]
  end function cell_triple

  ! The triple on the edge of a cell that is ahead (side 1) or behind (side -1) along an axis.
  ! A wall shows the cell its mirror image, and an open boundary shows it itself.
  pure function edge_triple(g, col, i, j, axis, side) result(edge)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    integer, intent(in) :: i, j, axis, side
    real(dp) :: edge(3), stencil(3, -1:1)
    integer :: k

    stencil(:, 0) = cell_triple(g, col, i, j, axis)
    do k = -1, 1, 2
      select case (g%face(i + min(k, 0)*di(axis), j + min(k, 0)*dj(axis), axis))
      case (inner_face)
        stencil(:, k) = cell_triple(g, col, i + k*di(axis), j + k*dj(axis), axis)
      case (wall_face)
        stencil(:, k) = reflected(stencil(:, 0))
      case default
        stencil(:, k) = stencil(:, 0)
      end select
    end do
    edge = stencil(:, 0) + 0.5_dp*side*van_albada(stencil(:, 0) - stencil(:, -1), stencil(:, 1) - stencil(:, 0))
  end function edge_triple

  ! Differences of under a centimetre, or a centimetre a second, are hardly limited.
  elemental real(dp) function van_albada(a, b)
    real(dp), intent(in) :: a, b
    real(dp), parameter :: smooth = 1.0e-4_dp

    van_albada = (a*(b**2 + smooth) + b*(a**2 + smooth))/(a**2 + b**2 + 2.0_dp*smooth)
  end function van_albada

  pure real(dp) function pressure(level, sill)
    real(dp), intent(in) :: level, sill

    pressure = 0.5_dp*gravity*level*(level - 2.0_dp*sill)
  end function pressure

  ! The speeds of the outer waves come from the solution with two rarefactions.
  pure function riemann_flux(left, right, sill) result(flux)
    real(dp), intent(in) :: left(3), right(3), sill
    real(dp) :: flux(3), cl, cr, ql, qr, middle_u, middle_c, slow, fast, fl, fr

    cl = sqrt(gravity*(left(1) - sill))
    cr = sqrt(gravity*(right(1) - sill))
    middle_u = 0.5_dp*(left(2) + right(2)) + cl - cr
    middle_c = 0.5_dp*(cl + cr) + 0.25_dp*(left(2) - right(2))
    slow = min(left(2) - cl, middle_u - middle_c, 0.0_dp)
    fast = max(right(2) + cr, middle_u + middle_c, 0.0_dp)
    ql = (left(1) - sill)*left(2)
    qr = (right(1) - sill)*right(2)
    fl = ql*left(2) + pressure(left(1), sill)
    fr = qr*right(2) + pressure(right(1), sill)
    flux(1) = (fast*ql - slow*qr + slow*fast*(right(1) - left(1)))/(fast - slow)
    flux(2) = (fast*fl - slow*fr + slow*fast*(qr - ql))/(fast - slow)
    flux(3) = max(flux(1), 0.0_dp)*left(3) + min(flux(1), 0.0_dp)*right(3)
  end function riemann_flux

  ! The sea sets the level, and the characteristic that leaves the estuary sets the velocity.
  ! The flood enters square to the mouth.
  pure function mouth_flux(inside, level, sill) result(flux)
    real(dp), intent(in) :: inside(3), level, sill
    real(dp) :: flux(3), u

    u = inside(2) + 2.0_dp*(sqrt(gravity*(level - sill)) - sqrt(gravity*(inside(1) - sill)))
    flux(1) = (level - sill)*u
    flux(2) = flux(1)*u + pressure(level, sill)
    flux(3) = min(flux(1), 0.0_dp)*inside(3)
  end function mouth_flux

  ! The river sets the inflow, in m2/s. The level answers to any difference from the flow inside.
  pure function head_flux(inside, inflow, sill) result(flux)
    real(dp), intent(in) :: inside(3), inflow, sill
    real(dp) :: flux(3), h, level

    h = inside(1) - sill
    level = inside(1) + (h*inside(2) + inflow)/sqrt(gravity*h)
    flux = [-inflow, inflow**2/(level - sill) + pressure(level, sill), 0.0_dp]
  end function head_flux

  ! Wind, air pressure, the gradient of density and the divergence of the radiation stress.
  subroutine set_slow_forces(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), dimension(2, g%nx, g%ny) :: of_air, of_density, of_xx, of_xy, of_yy
    real(dp) :: h, from_waves(2), from_weight(2)
    integer :: i, j, n

    of_air = gradient(g, s%col%air%pressure)
    of_density = gradient(g, s%col%density)
    of_xx = gradient(g, s%col%radiation_stress(1))
    of_xy = gradient(g, s%col%radiation_stress(2))
    of_yy = gradient(g, s%col%radiation_stress(3))
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      h = depth_at(g, s%col, i, j)
      from_waves = -[of_xx(1, i, j) + of_xy(2, i, j), of_xy(1, i, j) + of_yy(2, i, j)]
      from_weight = -h*(of_air(:, i, j) + 0.5_dp*gravity*h*of_density(:, i, j))
      s%col(i, j)%push = ramp(s%time)*((s%col(i, j)%wind_stress + from_weight)/rho_water + from_waves)
    end do
  end subroutine set_slow_forces

end module flow
