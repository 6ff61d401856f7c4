! What enters the estuary: the tide, the river, the outfalls, and all that crosses the surface.
module forcing
  use constants
  use settings
  use grid
  use fields
  use weather, only: low_pressure
  implicit none
  private
  public :: start_forcing, ramp, sea_level, river_discharge, river_concentrations
  public :: add_outfalls, exchange_with_air, update_waves

  integer, external :: numday
  real(dp), external :: tidlev, vapour
  external :: tidset, wavclr, wavseg, waves, sunpos, radiat, bulk

contains

  subroutine start_forcing(g)
    type(mesh), intent(in) :: g
    integer :: k

    call tidset(numday(start_date(1), start_date(2), start_date(3)))
    call wavclr()
    do k = 1, size(g%shore)
      associate (piece => g%shore(k))
        call wavseg(piece%first(1), piece%first(2), piece%last(1), piece%last(2), &
          merge(ocean_fetch*km, 0.0_dp, piece%kind == sea_face))
      end associate
    end do
  end subroutine start_forcing

  ! Rises smoothly from zero to one, so that the start from rest sends no shock up the estuary.
  pure real(dp) function ramp(time)
    real(dp), intent(in) :: time
    real(dp) :: part

    part = min(time/(ramp_hours*hour), 1.0_dp)
    ramp = part**2*(3.0_dp - 2.0_dp*part)
  end function ramp

  ! The level at a place y on the mouth: the tide, and the sea's rise under low pressure.
  real(dp) function sea_level(y, time)
    real(dp), intent(in) :: y, time
    real(dp) :: delay, tide

    delay = (y - 0.5_dp*basin_width*km)/coastal_speed
    tide = tidlev(n_tides, tide_name, tide_amplitude, tide_phase, time - delay)
    sea_level = ramp(time)*(tide - low_pressure([0.0_dp, y], time)/(rho_water*gravity))
  end function sea_level

  ! In m3/s. The flood has the shape of a gamma distribution.
  pure real(dp) function river_discharge(time)
    real(dp), intent(in) :: time
    real(dp) :: stage

    stage = time/(flood_hour*hour)
    river_discharge = ramp(time)*base_flow + flood_flow*(stage*exp(1.0_dp - stage))**flood_shape
  end function river_discharge

  ! A flood carries more sediment and litter, and dilutes what the ground water brings.
  function river_concentrations(time) result(conc)
    real(dp), intent(in) :: time
    real(dp) :: conc(n_tracers), excess

    excess = max(river_discharge(time)/base_flow, 1.0_dp)
    conc = river_water
    conc(mud:sand) = conc(mud:sand)*excess**rating_power
    conc(detritus) = conc(detritus)*sqrt(excess)
    conc(nitrate) = conc(nitrate)*(0.6_dp + 0.4_dp/excess)
    conc(inorganic:alkalinity) = conc(inorganic:alkalinity)*excess**(-0.15_dp)
    conc(heat) = conc(heat) + 0.8_dp*sin(2.0_dp*pi*(time - 11.0_dp*hour)/day)
  end function river_concentrations

  ! Sewage works and power stations. Their water is too little to count. Sewage peaks at ten.
  subroutine add_outfalls(g, s, dt)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    real(dp) :: load(n_tracers), habit
    integer :: k, cell(2)

    habit = 1.0_dp + 0.35_dp*cos(2.0_dp*pi*(s%time - 10.0_dp*hour)/day)
    do k = 1, n_outfalls
      cell = nearest_cell(g, site_position(outfall(1:2, k)))
      load = 0.0_dp
      load(ammonium) = 1.0e3_dp*outfall(3, k)*habit*dt
      load(organic) = 1.0e3_dp*outfall(4, k)*habit*dt
      load(alkalinity) = load(ammonium)
      load(heat) = 1.0e6_dp*outfall(5, k)*dt/heat_capacity
      associate (conc => s%col(cell(1), cell(2))%conc)
        conc = conc + load/(g%area*depth_at(g, s%col, cell(1), cell(2)))
      end associate
      s%ledger(1:, by_land) = s%ledger(1:, by_land) + load
    end do
  end subroutine add_outfalls

  ! Wind stress, heating, rain and evaporation. Rain and vapour have the water's temperature.
  subroutine exchange_with_air(g, s, dt)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    real(dp) :: year_day, sun_height, sun_strength, relative(2), moisture, drag, evaporation
    real(dp) :: flux(4), h, rise, gain(n_tracers)
    integer :: i, j, n

    year_day = numday(start_date(1), start_date(2), start_date(3)) - numday(start_date(1), 1, 1) &
      + (s%time + 0.5_dp*dt)/day
    call sunpos(year_day, latitude, sun_height, sun_strength)
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      associate (c => s%col(i, j), air => s%col(i, j)%air)
        relative = air%wind - velocity_at(g, s%col, i, j)
        moisture = air%humidity*vapour(air%temperature)
        call radiat(sun_height, sun_strength, air%cloud, moisture, air%temperature, c%conc(heat), flux(1), flux(2))
        call bulk(norm2(relative), mean_pressure + air%pressure, air%temperature, moisture, &
          c%conc(heat), c%conc(salt), drag, flux(3), flux(4), evaporation)
        c%wind_stress = drag*relative
        c%sunlight = flux(1)

        h = depth_at(g, s%col, i, j)
        rise = (air%rain - 1.0e-3_dp*evaporation)*dt
        gain = 0.0_dp
        gain(heat) = sum(flux)*dt/heat_capacity + rise*c%conc(heat)
        gain(nitrate) = air%rain*dt*rain_nitrate
        gain(age) = h*dt/day
        c%conc = (h*c%conc + gain)/(h + rise)
        c%level = c%level + rise
      end associate
      s%ledger(:, by_air) = s%ledger(:, by_air) + g%area*[rise, gain]
      s%heat_terms = s%heat_terms + g%area*dt*flux
    end do
  end subroutine exchange_with_air

  subroutine update_waves(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    integer :: i, j

    do i = 1, g%nx
      do j = 1, g%ny
        if (.not. g%wet(i, j)) cycle
        associate (c => s%col(i, j))
          call waves(g%x(i), g%y(j), depth_at(g, s%col, i, j), c%air%wind(1), c%air%wind(2), &
            c%wave_height, c%wave_period, c%orbital_speed, c%radiation_stress)
        end associate
      end do
    end do
  end subroutine update_waves

end module forcing
