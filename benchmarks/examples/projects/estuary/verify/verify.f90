! Checks of conservation, of convergence to exact solutions, and of published values.
! Each prints its name, its figure, the limits on it and a verdict.
module checks
  use constants
  use settings
  use grid
  use fields
  implicit none

  real(dp), parameter :: side = 40.0_dp*km, centre(2) = 0.5_dp*side
  integer :: failures = 0

  abstract interface
    real(dp) function error_at(n)
      import :: dp
      integer, intent(in) :: n
    end function error_at
  end interface

contains

  subroutine check(name, figure, least, most)
    character(len=*), intent(in) :: name
    real(dp), intent(in) :: figure, least, most
    character(len=24) :: padded
    logical :: good

    padded = name
    good = figure >= least .and. figure <= most
    if (.not. good) failures = failures + 1
    write (*, '(a, es13.4e3, a, es8.1, a, es8.1, 2x, a)') padded, figure, '  from ', least, ' to ', most, &
      trim(merge('ok    ', 'FAILED', good))
  end subroutine check

  ! The order that is seen when the resolution goes from n to twice n. It may be up to one more
  ! than the scheme's, as the damping by upwinding is of third order.
  subroutine check_order(name, error, n, expected)
    character(len=*), intent(in) :: name
    procedure(error_at) :: error
    integer, intent(in) :: n, expected
    real(dp) :: coarse, fine

    coarse = error(n)
    fine = error(2*n)
    call check('order of '//name, log(coarse/fine)/log(2.0_dp), expected - 0.2_dp, expected + 1.2_dp)
  end subroutine check_order

  ! The whole model, with open ends: each stock must change by what the ledger says has entered.
  subroutine check_conservation()
    use model, only: start_model, step_model
    use budgets, only: stocks, gains, n_accounts, account_name
    type(mesh) :: g
    type(state) :: s
    real(dp) :: first(n_accounts), lost(n_accounts)
    integer :: k

    call start_model(g, s)
    first = stocks(g, s)
    do k = 1, n_steps
      call step_model(g, s, k)
    end do
    lost = abs(first + sum(gains(s), dim=2) - stocks(g, s))/first
    do k = 1, n_accounts
      call check('budget of '//account_name(k), lost(k), 0.0_dp, 1.0e-13_dp)
    end do
  end subroutine check_conservation

  subroutine closed_basin(g, s, nx, ny, depth)
    type(mesh), intent(out) :: g
    type(state), intent(out) :: s
    integer, intent(in) :: nx, ny
    real(dp), intent(in) :: depth

    call new_mesh(g, nx, ny, side, side)
    g%bed = -depth
    call connect_mesh(g, open_ends=.false.)
    g%manning = 0.0_dp
    call new_state(g, s)
  end subroutine closed_basin

  ! Still water above the datum, over a rough bed with an island. Then a hump is let go in it, and
  ! a uniform tracer must stay uniform.
  subroutine check_lake()
    use flow, only: advance_flow
    use transport, only: advect
    type(mesh) :: g
    type(state) :: s
    integer :: i, j

    call new_mesh(g, 14, 11, side, side)
    do concurrent (i = 1:14, j = 1:11)
      g%bed(i, j) = -6.0_dp + 4.0_dp*sin(1.7_dp*i + 0.9_dp*j*j)
    end do
    g%wet(5:6, 4:7) = .false.
    call connect_mesh(g, open_ends=.false.)
    call new_state(g, s)
    s%col%level = 0.73_dp
    call advance_flow(g, s, 2.0_dp*hour, 100)
    call check('lake at rest', sum(abs(s%col%discharge(1)) + abs(s%col%discharge(2)) &
      + abs(s%col%level - 0.73_dp))/g%n_wet, 0.0_dp, 1.0e-13_dp)
    s%col(9:10, 3:5)%level = 1.2_dp
    s%col%conc(salt) = 1.0_dp
    call advance_flow(g, s, 600.0_dp, 10)
    call advect(g, s, 600.0_dp)
    call check('uniform tracer', maxval(abs(s%col%conc(salt) - 1.0_dp)), 0.0_dp, 1.0e-13_dp)
  end subroutine check_lake

  ! A standing wave, so small that it is linear, after a quarter of its period.
  real(dp) function seiche_error(n)
    use flow, only: advance_flow
    integer, intent(in) :: n
    real(dp), parameter :: height = 1.0e-5_dp, depth = 10.0_dp, span = 900.0_dp
    type(mesh) :: g
    type(state) :: s
    real(dp) :: mode(n, n)

    call closed_basin(g, s, n, n, depth)
    g%coriolis = 0.0_dp
    mode = height*spread(cos(pi*g%x(1:n)/side), 2, n)*spread(cos(2.0_dp*pi*g%y(1:n)/side), 1, n)
    s%col(1:n, 1:n)%level = mode
    call advance_flow(g, s, span, 2*n/3)
    seiche_error = norm2(s%col(1:n, 1:n)%level - mode*cos(sqrt(5.0_dp*gravity*depth)*pi*span/side))/n
  end function seiche_error

  ! A steady vortex over a round shoal: the slope balances rotation and the centrifugal force.
  real(dp) function vortex_error(n)
    use flow, only: advance_flow
    integer, intent(in) :: n
    real(dp), parameter :: radius = 0.11_dp*side, spin = 2.0e-4_dp
    type(mesh) :: g
    type(state) :: s
    real(dp) :: r(2), bell(n, n), level(n, n), flux(n, n, 2)
    integer :: i, j

    call new_mesh(g, n, n, side, side)
    g%coriolis = 1.0e-4_dp
    do j = 1, n
      do i = 1, n
        r = [g%x(i), g%y(j)] - centre
        bell(i, j) = exp(-0.5_dp*sum(r**2)/radius**2)
        g%bed(i, j) = -10.0_dp + 3.0_dp*bell(i, j)
        level(i, j) = -spin*radius**2*bell(i, j)*(g%coriolis + 0.5_dp*spin*bell(i, j))/gravity
        flux(i, j, :) = (level(i, j) - g%bed(i, j))*spin*bell(i, j)*[-r(2), r(1)]
      end do
    end do
    call connect_mesh(g, open_ends=.false.)
    g%manning = 0.0_dp
    call new_state(g, s)
    s%col(1:n, 1:n)%level = level
    s%col(1:n, 1:n)%discharge(1) = flux(:, :, 1)
    s%col(1:n, 1:n)%discharge(2) = flux(:, :, 2)
    call advance_flow(g, s, 600.0_dp, n/2)
    vortex_error = norm2(s%col(1:n, 1:n)%level - level)/n
  end function vortex_error

  ! A smooth front that is carried obliquely. The error is taken where the walls have no effect.
  real(dp) function advection_error(n)
    use transport, only: advect
    integer, intent(in) :: n
    real(dp), parameter :: shift(2) = [0.08_dp, -0.05_dp]*side, depth = 5.0_dp
    type(mesh) :: g
    type(state) :: s
    real(dp) :: wrong(n, n)
    integer :: k

    call closed_basin(g, s, n, n, depth)
    s%col(1:n, 1:n)%conc(salt) = front([0.0_dp, 0.0_dp])
    s%passed(1:n - 1, 1:n, 1) = depth*g%spacing(2)*shift(1)/(n/4)
    s%passed(1:n, 1:n - 1, 2) = depth*g%spacing(1)*shift(2)/(n/4)
    do k = 1, n/4
      call advect(g, s, 0.0_dp)
    end do
    wrong = s%col(1:n, 1:n)%conc(salt) - front(shift)
    advection_error = norm2(wrong(n/4 + 1:3*n/4, n/4 + 1:3*n/4))/n

  contains

    function front(moved)
      real(dp), intent(in) :: moved(2)
      real(dp) :: front(n, n)

      front = tanh(2.0_dp*(spread(g%x(1:n) - moved(1), 2, n) - spread(g%y(1:n) - moved(2), 1, n))/side)
    end function front

  end function advection_error

  ! A cosine that decays between walls, on cells that are not square.
  real(dp) function diffusion_error(n)
    use transport, only: diffuse
    integer, intent(in) :: n
    real(dp), parameter :: kappa = 500.0_dp, span = 6.0e4_dp
    type(mesh) :: g
    type(state) :: s
    real(dp) :: mode(n, n/2)
    integer :: k

    implicitness = 0.5_dp
    call closed_basin(g, s, n, n/2, 4.0_dp)
    mode = spread(cos(2.0_dp*pi*g%x(1:n)/side), 2, n/2)*spread(cos(pi*g%y(1:n/2)/side), 1, n)
    s%col%diffusivity = kappa
    s%col(1:n, 1:n/2)%conc(salt) = mode
    do k = 1, n/2
      call diffuse(g, s, span/(n/2))
    end do
    diffusion_error = norm2(s%col(1:n, 1:n/2)%conc(salt) - mode*exp(-5.0_dp*kappa*span*(pi/side)**2))/n
  end function diffusion_error

  ! With no plankton, no light and no want of oxygen, the network is a chain of three decays.
  real(dp) function reaction_error(n)
    use quality, only: react
    integer, intent(in) :: n
    real(dp), parameter :: days = 4.0_dp
    type(mesh) :: g
    type(state) :: s
    real(dp) :: a, b, c, exact(4)

    half_oxygen = 0.0_dp
    sinking_speed = 0.0_dp
    reaction_substeps = n
    a = hydrolysis_rate
    b = decay_rate
    c = nitrification_rate
    call closed_basin(g, s, 1, 1, 5.0_dp)
    s%col(1, 1)%conc([salt, heat, detritus]) = [30.0_dp, 20.0_dp, 1.0_dp]
    s%col(1, 1)%conc(oxygen:) = sea_water(oxygen:)
    call react(g, s, days*day)
    exact(1) = exp(-a*days)
    exact(2) = a*(exp(-a*days) - exp(-b*days))/(b - a)
    exact(3) = a*b*(exp(-a*days)/((b - a)*(c - a)) + exp(-b*days)/((a - b)*(c - b)) + exp(-c*days)/((a - c)*(b - c)))
    exact(4) = 1.0_dp - sum(exact(1:3))
    reaction_error = norm2(s%col(1, 1)%conc(detritus:nitrate) - exact)
  end function reaction_error

  ! The nonlinear problem of Kaps, with time scales a million apart.
  subroutine kaps(y, stiffness, change)
    real(dp), intent(in) :: y(2), stiffness(1)
    real(dp), intent(out) :: change(2)

    change = [stiffness(1)*(y(2)**2 - y(1)) - 2.0_dp*y(1), y(1) - y(2) - y(2)**2]
  end subroutine kaps

  real(dp) function stiff_error(n)
    integer, intent(in) :: n
    real(dp) :: y(2)
    integer :: failed
    external :: stiff

    y = 1.0_dp
    call stiff(kaps, 2, y, [1.0e6_dp], 1.0_dp, n, failed)
    stiff_error = norm2(y - exp([-2.0_dp, -1.0_dp])) + abs(failed)
  end function stiff_error

  ! A particle in water that turns as a whole, ever faster.
  real(dp) function particle_error(n)
    use particles, only: drift
    integer, intent(in) :: n
    real(dp), parameter :: span = 1.0e4_dp, spin = 2.0e-4_dp, arm = 0.3_dp*side, angle = 1.5_dp*spin*span
    type(mesh) :: g
    type(state) :: s
    real(dp) :: point(2)
    integer :: i, j, k

    call closed_basin(g, s, 12, 9, 1.0_dp)
    point = centre + [arm, 0.0_dp]
    do k = 0, n
      s%before = s%col
      do concurrent (i = 1:12, j = 1:9)
        s%col(i, j)%discharge = spin*(1.0_dp + real(k, dp)/n)*[centre(2) - g%y(j), g%x(i) - centre(1)]
      end do
      if (k > 0) point = point + drift(g, s, point, span/n)
    end do
    particle_error = norm2(point - centre - arm*[cos(angle), sin(angle)])
  end function particle_error

  ! A month of predicted tide is analysed again. The speed of M2 is checked apart, as both share it.
  subroutine check_harmonics()
    use gauges, only: tidal_fit, analysed
    real(dp), parameter :: m2_period = 12.4206012_dp*hour
    real(dp), external :: tidlev
    type(tidal_fit) :: fit
    real(dp) :: time(720), level(720)
    integer :: k, n

    n = n_tides
    n_fitted = n
    fitted_name = tide_name
    time = [(k*hour, k = 1, size(time))]
    level = [(0.4_dp + tidlev(n, tide_name, tide_amplitude, tide_phase, time(k)), k = 1, size(time))]
    fit = analysed(time, level)
    call check('tidal amplitudes', norm2([fit%mean - 0.4_dp, fit%amplitude - tide_amplitude(:n)]), 0.0_dp, 1.0e-12_dp)
    call check('tidal phases', norm2(fit%phase - tide_phase(:n)), 0.0_dp, 1.0e-9_dp)
    time(1:4) = [0.0_dp, 0.25_dp, 50.0_dp, 50.25_dp]*m2_period
    level(1:4) = [(tidlev(1, ['M2  '], [1.0_dp], [0.0_dp], time(k)), k = 1, 4)]
    call check('period of M2', norm2(level(3:4) - level(1:2)), 0.0_dp, 1.0e-5_dp)
  end subroutine check_harmonics

  ! A field made of two orthogonal modes, with four fifths and one fifth of the variance.
  subroutine check_modes()
    real(dp) :: field(8, 12), work(12, 14), total, share(2)
    integer :: i, k
    external :: eofs

    do concurrent (i = 1:8, k = 1:12)
      field(i, k) = i + 2.0_dp*cos(pi*i/4)*cos(pi*k/6) + sin(pi*i/4)*sin(pi*k/3)
    end do
    call eofs(8, 12, field, work, 2, total, share)
    call check('empirical modes', norm2([total, share] - [1.25_dp, 0.8_dp, 0.2_dp]), 0.0_dp, 1.0e-13_dp)
  end subroutine check_modes

  subroutine check_properties()
    real(dp), external :: swdens, disper
    real(dp) :: x

    call check('density of sea water', abs(swdens(35.0_dp, 25.0_dp) - 1023.34306_dp), 0.0_dp, 1.0e-5_dp)
    x = disper(1.1_dp, 6.0_dp)
    call check('wave dispersion', abs(gravity*x*tanh(x)/(6.0_dp*1.1_dp**2) - 1.0_dp), 0.0_dp, 1.0e-13_dp)
  end subroutine check_properties

end module checks

program verify_estuary
  use checks
  implicit none
  character(len=1024) :: path

  call get_command_argument(1, path)
  call read_settings(trim(path))
  call check_conservation()
  call check_lake()
  call check_order('seiche', seiche_error, 24, 2)
  call check_order('vortex', vortex_error, 32, 2)
  call check_order('advection', advection_error, 32, 2)
  call check_order('diffusion', diffusion_error, 16, 2)
  call check_order('reactions', reaction_error, 8, 2)
  call check_order('stiff solver', stiff_error, 10, 2)
  call check_order('particles', particle_error, 16, 4)
  call check_harmonics()
  call check_modes()
  call check_properties()
  if (failures > 0) stop 1
end program verify_estuary
