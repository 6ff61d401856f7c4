! Water quality: the cycle of nitrogen through plankton, water and bed, and the oxygen, carbon
! and alkalinity that go with it. Rates are for a day.
module quality
  use constants
  use settings
  use grid
  use fields
  implicit none
  private
  public :: react

  ! The unknowns of one column: its tracers from phytoplankton on, the nitrogen in its bed as if
  ! spread through the water, and running sums of the nitrogen lost as gas and taken up.
  integer, parameter :: in_bed = n_tracers + 1, as_gas = n_tracers + 2, taken_up = n_tracers + 3
  integer, parameter :: n_unknowns = taken_up - phyto + 1

  ! Its surroundings, which are held fixed over a step.
  integer, parameter :: e_depth = 1, e_temperature = 2, e_salinity = 3, e_sunlight = 4, e_mud = 5, &
    e_pigment = 6, e_colour = 7, e_transfer = 8, e_stress = 9, n_surroundings = 9

  ! Bands of 25 nm from 400 to 700 nm: their shares of the sunlight, and the absorption by pure
  ! water (1/m) and by chlorophyll (m2/mg).
  integer, parameter :: n_bands = 12, n_layers = 8
  real(dp), parameter :: band_share(n_bands) = [0.029_dp, 0.033_dp, 0.039_dp, 0.040_dp, 0.039_dp, 0.039_dp, &
    0.039_dp, 0.037_dp, 0.036_dp, 0.035_dp, 0.033_dp, 0.031_dp]
  real(dp), parameter :: by_water(n_bands) = [0.005_dp, 0.006_dp, 0.010_dp, 0.014_dp, 0.036_dp, 0.046_dp, &
    0.063_dp, 0.120_dp, 0.266_dp, 0.298_dp, 0.418_dp, 0.500_dp]
  real(dp), parameter :: by_pigment(n_bands) = [0.032_dp, 0.040_dp, 0.035_dp, 0.027_dp, 0.017_dp, 0.011_dp, &
    0.006_dp, 0.007_dp, 0.008_dp, 0.009_dp, 0.016_dp, 0.014_dp]

  real(dp), parameter :: pigment_ratio = 1.6_dp    ! mg of chlorophyll for each mmol N
  real(dp), parameter :: nitrate_demand = 5.3_dp   ! mol of nitrate that oxidise a mol of organic N

  real(dp), external :: oxsat, piston
  external :: stiff, carbon

contains

  subroutine react(g, s, dt)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    real(dp) :: y(phyto:taken_up), around(n_surroundings), h, speed, absorbed
    integer :: i, j, failed

    !$omp parallel do private(j, y, around, h, speed, absorbed, failed)
    do i = 1, g%nx
      do j = 1, g%ny
        if (.not. g%wet(i, j)) cycle
        h = depth_at(g, s%col, i, j)
        speed = norm2(velocity_at(g, s%col, i, j))
        around = surroundings(s%col(i, j), h, speed)
        y = [s%col(i, j)%conc(phyto:), s%col(i, j)%bed_nitrogen/h, 0.0_dp, 0.0_dp]
        call stiff(network, n_unknowns, y, around, dt/day, reaction_substeps, failed)
        call require(failed == 0, 'the reactions did not converge')
        s%col(i, j)%conc(phyto:) = y(phyto:n_tracers)
        s%col(i, j)%bed_nitrogen = h*y(in_bed)
        !$omp critical (books)
        call exchange_carbon(s%col(i, j), h, speed, dt, absorbed)
        s%ledger(inorganic, by_air) = s%ledger(inorganic, by_air) + g%area*absorbed
        s%ledger(nitrate, by_air) = s%ledger(nitrate, by_air) - g%area*h*y(as_gas)
        s%produced = s%produced + g%area*h*y(taken_up)
        !$omp end critical (books)
      end do
    end do
    !$omp end parallel do
  end subroutine react

  function surroundings(c, h, speed) result(around)
    type(column), intent(in) :: c
    real(dp), intent(in) :: h, speed
    real(dp) :: around(n_surroundings)

    around(e_depth) = h
    around(e_temperature) = c%conc(heat)
    around(e_salinity) = c%conc(salt)
    around(e_sunlight) = c%sunlight
    around(e_mud) = c%conc(mud)
    around(e_pigment) = pigment_ratio*c%conc(phyto)
    around(e_colour) = 0.03_dp*c%conc(organic)
    around(e_transfer) = day*piston(1, c%conc(heat), norm2(c%air%wind), speed, h)
    around(e_stress) = c%bed_stress
  end function surroundings

  ! Solves the carbonate system, and lets the water's carbon dioxide relax towards the air's.
  ! What it absorbs is in mmol/m2.
  subroutine exchange_carbon(c, h, speed, dt, absorbed)
    type(column), intent(inout) :: c
    real(dp), intent(in) :: h, speed, dt
    real(dp), intent(out) :: absorbed
    real(dp) :: solubility, reach

    call carbon(c%conc(salt), c%conc(heat), c%conc(inorganic), c%conc(alkalinity), &
      c%ph, c%pco2, solubility, c%aragonite)
    reach = dt*piston(2, c%conc(heat), norm2(c%air%wind), speed, h)
    absorbed = solubility*(air_co2 - c%pco2)*reach*h/(h + reach)
    c%conc(inorganic) = c%conc(inorganic) + absorbed/h
  end subroutine exchange_carbon

  ! Kirk's attenuation of a band of light, in 1/m. Yellow substance absorbs the blue, and mud both
  ! absorbs and scatters.
  pure real(dp) function attenuation(band, around)
    integer, intent(in) :: band
    real(dp), intent(in) :: around(n_surroundings)
    real(dp) :: wavelength, absorption, scattering

    wavelength = 387.5_dp + 25.0_dp*band
    absorption = by_water(band) + by_pigment(band)*around(e_pigment) &
      + around(e_colour)*exp(-0.016_dp*(wavelength - 440.0_dp)) + 12.0_dp*around(e_mud)
    scattering = 150.0_dp*around(e_mud)*555.0_dp/wavelength
    attenuation = sqrt(absorption**2 + 0.245_dp*absorption*scattering)
  end function attenuation

  ! The means over the depth of the light's effect on growth (Smith's curve) and of the light
  ! itself. The layers are thinnest at the top, where the light changes most.
  pure subroutine light_climate(around, limitation, mean_light)
    real(dp), intent(in) :: around(n_surroundings)
    real(dp), intent(out) :: limitation, mean_light
    real(dp), parameter :: opaque = 200.0_dp   ! an optical thickness that lets nothing through
    real(dp) :: fading(n_bands), top, bottom, thickness, light
    integer :: layer, band

    fading = [(attenuation(band, around), band = 1, n_bands)]
    limitation = 0.0_dp
    mean_light = 0.0_dp
    do layer = 1, n_layers
      top = (real(layer - 1, dp)/n_layers)**2
      bottom = (real(layer, dp)/n_layers)**2
      light = 0.0_dp
      do band = 1, n_bands
        thickness = fading(band)*around(e_depth)*0.5_dp*(top + bottom)
        if (thickness < opaque) light = light + around(e_sunlight)*band_share(band)*exp(-thickness)
      end do
      limitation = limitation + (bottom - top)*light/sqrt(light_saturation**2 + light**2)
      mean_light = mean_light + (bottom - top)*light
    end do
  end subroutine light_climate

  ! The factor on a rate that grows q10 times in ten degrees.
  pure real(dp) function warmth(q10, around)
    real(dp), intent(in) :: q10, around(n_surroundings)

    warmth = q10**((around(e_temperature) - 20.0_dp)/10.0_dp)
  end function warmth

  ! The rates of change of the unknowns. Every flow of nitrogen leaves one pool and enters another.
  subroutine network(y, around, change)
    real(dp), intent(in) :: y(phyto:taken_up), around(n_surroundings)
    real(dp), intent(out) :: change(phyto:taken_up)
    real(dp) :: limitation, mean_light, aerobic

    call light_climate(around, limitation, mean_light)
    aerobic = y(oxygen)/(y(oxygen) + half_oxygen)
    change = 0.0_dp
    call add_growth(y, growth_rate*warmth(1.88_dp, around)*limitation, change)
    call add_losses(y, warmth(2.4_dp, around), aerobic, change)
    call add_recycling(y, around, aerobic, mean_light, change)
    call add_bed_exchange(y, around, aerobic, change)
    change(oxygen) = change(oxygen) &
      + around(e_transfer)/around(e_depth)*(oxsat(around(e_salinity), around(e_temperature)) - y(oxygen))
  end subroutine network

  pure subroutine move(amount, from, to, change)
    real(dp), intent(in) :: amount
    integer, intent(in) :: from, to
    real(dp), intent(inout) :: change(phyto:taken_up)

    change(from) = change(from) - amount
    change(to) = change(to) + amount
  end subroutine move

  ! Turns organic nitrogen of a pool into ammonium and frees its carbon. A part of it uses oxygen.
  pure subroutine respire(amount, from, with_oxygen, change)
    real(dp), intent(in) :: amount, with_oxygen
    integer, intent(in) :: from
    real(dp), intent(inout) :: change(phyto:taken_up)

    call move(amount, from, ammonium, change)
    change(inorganic) = change(inorganic) + carbon_ratio*amount
    change(oxygen) = change(oxygen) - carbon_ratio*amount*with_oxygen
    change(alkalinity) = change(alkalinity) + amount
  end subroutine respire

  ! Phytoplankton prefer ammonium, which holds back their use of nitrate.
  pure subroutine add_growth(y, potential, change)
    real(dp), intent(in) :: y(phyto:taken_up), potential
    real(dp), intent(inout) :: change(phyto:taken_up)
    real(dp) :: preference, of_ammonium, of_nitrate, uptake

    preference = y(ammonium)/(y(ammonium) + half_ammonium)
    of_ammonium = potential*y(phyto)*preference
    of_nitrate = potential*y(phyto)*(1.0_dp - preference)*y(nitrate)/(y(nitrate) + half_nitrate)
    uptake = of_ammonium + of_nitrate
    call move(of_ammonium, ammonium, phyto, change)
    call move(of_nitrate, nitrate, phyto, change)
    call move(exuded*uptake, phyto, organic, change)
    change(taken_up) = uptake
    change(inorganic) = change(inorganic) - carbon_ratio*uptake
    change(oxygen) = change(oxygen) + carbon_ratio*uptake + 2.0_dp*of_nitrate
    change(alkalinity) = change(alkalinity) + of_nitrate - of_ammonium
  end subroutine add_growth

  ! Grazing with a sigmoid response, in which detritus counts for less than living cells; and death.
  pure subroutine add_losses(y, pace, aerobic, change)
    real(dp), intent(in) :: y(phyto:taken_up), pace, aerobic
    real(dp), intent(inout) :: change(phyto:taken_up)
    real(dp), parameter :: taste = 0.25_dp
    real(dp) :: food, clearance

    food = y(phyto) + taste*y(detritus)
    clearance = grazing_rate*pace*aerobic*y(zoo)*food/(half_grazing**2 + food**2)
    call move(clearance*y(phyto), phyto, zoo, change)
    call move(clearance*taste*y(detritus), detritus, zoo, change)
    call move((1.0_dp - assimilated)*clearance*food, zoo, detritus, change)
    call respire(excretion_rate*pace*aerobic*y(zoo), zoo, 1.0_dp, change)
    call move(zoo_death*y(zoo)**2, zoo, detritus, change)
    call move(phyto_death*pace*y(phyto), phyto, detritus, change)
  end subroutine add_losses

  ! Bacteria in the water. They turn to nitrate as oxygen runs out. Nitrifiers shun the light,
  ! and live on the mud.
  pure subroutine add_recycling(y, around, aerobic, mean_light, change)
    real(dp), intent(in) :: y(phyto:taken_up), around(n_surroundings), aerobic, mean_light
    real(dp), intent(inout) :: change(phyto:taken_up)
    real(dp) :: pace, anoxic, nitrified

    pace = warmth(2.0_dp, around)
    call move(hydrolysis_rate*pace*y(detritus), detritus, organic, change)
    call respire(decay_rate*pace*aerobic*y(organic), organic, 1.0_dp, change)
    anoxic = decay_rate*pace*(1.0_dp - aerobic)*y(organic)*y(nitrate)/(y(nitrate) + 5.0_dp*half_nitrate)
    call respire(anoxic, organic, 0.0_dp, change)
    call move(nitrate_demand*anoxic, nitrate, as_gas, change)

    nitrified = nitrification_rate*warmth(2.8_dp, around)*aerobic*y(ammonium) &
      *(1.0_dp + 8.0_dp*around(e_mud))/(1.0_dp + 0.05_dp*mean_light)
    call move(nitrified, ammonium, nitrate, change)
    change(oxygen) = change(oxygen) - 2.0_dp*nitrified
    change(alkalinity) = change(alkalinity) + nitrate_demand*anoxic - 2.0_dp*nitrified
  end subroutine add_recycling

  ! Detritus settles in slack water and is stirred up in strong currents. Of the ammonium that the
  ! bed makes, a part is nitrified and then lost as gas.
  pure subroutine add_bed_exchange(y, around, aerobic, change)
    real(dp), intent(in) :: y(phyto:taken_up), around(n_surroundings), aerobic
    real(dp), intent(inout) :: change(phyto:taken_up)
    real(dp) :: stirring, decayed, lost

    stirring = around(e_stress)**2/(around(e_stress)**2 + erosion_stress**2)
    call move(sinking_speed*(1.0_dp - stirring)*y(detritus)/around(e_depth), detritus, in_bed, change)
    call move(0.3_dp*stirring*y(in_bed), in_bed, detritus, change)
    decayed = bed_decay_rate*warmth(2.2_dp, around)*y(in_bed)
    call respire(decayed, in_bed, aerobic, change)
    lost = bed_denitrified*aerobic*decayed
    call move(lost, ammonium, as_gas, change)
    change(oxygen) = change(oxygen) - 0.75_dp*lost
    change(alkalinity) = change(alkalinity) - lost
  end subroutine add_bed_exchange

end module quality
