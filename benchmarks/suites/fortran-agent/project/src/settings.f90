! Everything that a case file may set, with its default.
!
! The sea is to the west and the river to the east. A site is given by two numbers: the fraction
! of the way from the mouth to the head, and the way across, from -1 (south bank) to 1 (north).
module settings
  use constants
  implicit none

  integer, parameter :: max_list = 12, max_stations = 32, max_records = 24

  ! &run
  character(len=60) :: title = 'untitled'
  integer :: start_date(3) = [2000, 6, 1]            ! year, month, day
  integer :: n_steps = 60                            ! coupling steps
  real(dp) :: step_length = 900.0_dp                 ! s
  integer :: flow_substeps = 8                       ! in each coupling step
  integer :: wave_interval = 3, quality_interval = 3 ! in coupling steps
  integer :: log_interval = 20
  real(dp) :: ramp_hours = 2.0_dp

  ! &basin, with lengths in km and depths in m
  integer :: cells_x = 24, cells_y = 12
  real(dp) :: basin_length = 100.0_dp, basin_width = 50.0_dp
  real(dp) :: latitude = 45.0_dp
  real(dp) :: mouth_width = 46.0_dp, head_width = 10.0_dp, funnel_length = 50.0_dp
  real(dp) :: bend_size = 5.0_dp, bend_length = 70.0_dp
  real(dp) :: mouth_depth = 10.0_dp, head_depth = 6.0_dp, bank_depth = 3.5_dp
  integer :: n_shoals = 0, n_islands = 0
  real(dp) :: shoal(4, max_list) = 0.0_dp            ! site, radius, fraction of the depth lost
  real(dp) :: island(3, max_list) = 0.0_dp           ! site, radius

  ! &sea
  integer :: n_tides = 0
  character(len=4) :: tide_name(max_list) = ' '
  real(dp) :: tide_amplitude(max_list) = 0.0_dp      ! m
  real(dp) :: tide_phase(max_list) = 0.0_dp          ! degrees
  real(dp) :: coastal_speed = 40.0_dp                ! m/s northward, of the tide along the coast
  real(dp) :: ocean_fetch = 80.0_dp                  ! km
  real(dp) :: sea_water(n_tracers) = [32.0_dp, 14.0_dp, 0.008_dp, 0.001_dp, 0.0_dp, 1.0_dp, 0.4_dp, &
    0.8_dp, 5.0_dp, 0.8_dp, 4.0_dp, 260.0_dp, 2080.0_dp, 2290.0_dp]

  ! &river
  real(dp) :: base_flow = 800.0_dp, flood_flow = 0.0_dp   ! m3/s
  real(dp) :: flood_hour = 10.0_dp, flood_shape = 4.0_dp
  real(dp) :: rating_power = 1.2_dp
  real(dp) :: river_water(n_tracers) = [0.3_dp, 17.0_dp, 0.06_dp, 0.004_dp, 0.0_dp, 2.5_dp, 0.3_dp, &
    6.0_dp, 22.0_dp, 7.0_dp, 90.0_dp, 240.0_dp, 1350.0_dp, 1300.0_dp]
  real(dp) :: front_place = 0.6_dp, front_width = 0.2_dp  ! of the first salt front, as fractions
  integer :: n_outfalls = 0
  real(dp) :: outfall(5, max_list) = 0.0_dp          ! site, mol/s of ammonium and organic N, MW

  ! &meteo
  integer :: n_records = 0, n_stations = 0
  ! Hour, wind towards east and north (m/s), temperature, relative humidity, cloud, rain (mm/h).
  real(dp) :: record(7, max_records) = 0.0_dp
  ! Place (km), and departures from the record: wind and rain as fractions, day and night warmth.
  real(dp) :: station(6, max_stations) = 0.0_dp
  integer :: n_neighbours = 8
  real(dp) :: correlation_length(3) = [30.0_dp, 14.0_dp, 45.0_dp]   ! km, of wind, rain and warmth
  real(dp) :: nugget = 0.05_dp
  real(dp) :: weather_speed = 12.0_dp                ! m/s eastward
  real(dp) :: low_start(2) = [-150.0_dp, 90.0_dp]    ! km
  real(dp) :: low_velocity(2) = [6.0_dp, 0.0_dp]     ! m/s
  real(dp) :: low_depth = 0.0_dp                     ! hPa
  real(dp) :: low_radius = 60.0_dp                   ! km
  real(dp) :: low_shape = 1.3_dp
  real(dp) :: air_co2 = 400.0_dp                     ! microatmospheres
  real(dp) :: rain_nitrate = 25.0_dp                 ! mmol/m3

  ! &physics
  real(dp) :: manning_channel = 0.018_dp, manning_bank = 0.028_dp
  real(dp) :: shore_scale = 3.0_dp                   ! km
  real(dp) :: smagorinsky = 0.15_dp, elder = 5.9_dp
  real(dp) :: background_mixing = 60.0_dp            ! m2/s
  real(dp) :: gravitational_mixing = 1.0e-3_dp
  real(dp) :: sediment_dispersal = 0.75_dp           ! as a fraction of that of salt
  real(dp) :: implicitness = 0.55_dp

  ! &seabed
  real(dp) :: sand_diameter = 1.3e-4_dp              ! m
  real(dp) :: mud_settling = 2.5e-4_dp               ! m/s
  real(dp) :: mud_erosion = 4.0e-5_dp                ! kg/m2/s
  real(dp) :: erosion_stress = 0.22_dp, deposition_stress = 0.35_dp   ! Pa
  real(dp) :: consolidation_days = 2.0_dp
  real(dp) :: bed_mass = 12.0_dp                     ! kg/m2 in the active layer at the start

  ! &plankton, with rates for a day at 20 degrees and half saturations in mmol/m3
  real(dp) :: growth_rate = 2.2_dp, light_saturation = 35.0_dp   ! the second in W/m2
  real(dp) :: half_ammonium = 0.3_dp, half_nitrate = 1.0_dp, half_oxygen = 18.0_dp
  real(dp) :: exuded = 0.08_dp, phyto_death = 0.09_dp
  real(dp) :: grazing_rate = 0.9_dp, half_grazing = 1.6_dp, assimilated = 0.7_dp
  real(dp) :: excretion_rate = 0.1_dp, zoo_death = 0.12_dp
  real(dp) :: hydrolysis_rate = 0.2_dp, decay_rate = 0.08_dp, nitrification_rate = 0.35_dp
  real(dp) :: sinking_speed = 1.5_dp                 ! m/day
  real(dp) :: bed_decay_rate = 0.05_dp, bed_denitrified = 0.3_dp
  integer :: reaction_substeps = 1

  ! &larvae
  integer :: n_beds = 0, larvae_per_bed = 50, seed = 1
  real(dp) :: spawning_bed(3, max_list) = 0.0_dp     ! site, radius in km
  real(dp) :: spawning_hours = 3.0_dp
  real(dp) :: crowding_radius = 2.5_dp               ! km
  real(dp) :: natural_loss = 0.15_dp, crowding_loss = 0.1_dp   ! for a day
  real(dp) :: development_days = 1.5_dp
  real(dp) :: ebb_shelter = 0.4_dp

  ! &output
  integer :: n_gauges = 0, n_sections = 0, n_fitted = 0
  real(dp) :: gauge_site(2, max_list) = 0.0_dp
  real(dp) :: section_place(max_list) = 0.0_dp
  character(len=4) :: fitted_name(max_list) = ' '
  real(dp) :: lag_width = 6.0_dp                     ! km

contains

  ! The groups may come in any order, and one that is absent keeps its defaults.
  subroutine read_settings(path)
    character(len=*), intent(in) :: path
    integer :: unit, status
    character(len=200) :: message

    namelist /run/ title, start_date, n_steps, step_length, flow_substeps, wave_interval, &
      quality_interval, log_interval, ramp_hours
    namelist /basin/ cells_x, cells_y, basin_length, basin_width, latitude, mouth_width, &
      head_width, funnel_length, bend_size, bend_length, mouth_depth, head_depth, bank_depth, &
      n_shoals, n_islands, shoal, island
    namelist /sea/ n_tides, tide_name, tide_amplitude, tide_phase, coastal_speed, ocean_fetch, &
      sea_water
    namelist /river/ base_flow, flood_flow, flood_hour, flood_shape, rating_power, river_water, &
      front_place, front_width, n_outfalls, outfall
    namelist /meteo/ n_records, n_stations, record, station, n_neighbours, correlation_length, &
      nugget, weather_speed, low_start, low_velocity, low_depth, low_radius, low_shape, air_co2, &
      rain_nitrate
    namelist /physics/ manning_channel, manning_bank, shore_scale, smagorinsky, elder, &
      background_mixing, gravitational_mixing, sediment_dispersal, implicitness
    namelist /seabed/ sand_diameter, mud_settling, mud_erosion, erosion_stress, &
      deposition_stress, consolidation_days, bed_mass
    namelist /plankton/ growth_rate, light_saturation, half_ammonium, half_nitrate, half_oxygen, &
      exuded, phyto_death, grazing_rate, half_grazing, assimilated, excretion_rate, zoo_death, &
      hydrolysis_rate, decay_rate, nitrification_rate, sinking_speed, bed_decay_rate, &
      bed_denitrified, reaction_substeps
    namelist /larvae/ n_beds, larvae_per_bed, seed, spawning_bed, spawning_hours, &
      crowding_radius, natural_loss, crowding_loss, development_days, ebb_shelter
    namelist /output/ n_gauges, n_sections, n_fitted, gauge_site, section_place, fitted_name, &
      lag_width

    message = ' '
    open (newunit=unit, file=path, status='old', action='read', iostat=status, iomsg=message)
    call require(status == 0, trim(message))
    read (unit, nml=run, iostat=status, iomsg=message)
    call next_group('run')
    read (unit, nml=basin, iostat=status, iomsg=message)
    call next_group('basin')
    read (unit, nml=sea, iostat=status, iomsg=message)
    call next_group('sea')
    read (unit, nml=river, iostat=status, iomsg=message)
    call next_group('river')
    read (unit, nml=meteo, iostat=status, iomsg=message)
    call next_group('meteo')
    read (unit, nml=physics, iostat=status, iomsg=message)
    call next_group('physics')
    read (unit, nml=seabed, iostat=status, iomsg=message)
    call next_group('seabed')
    read (unit, nml=plankton, iostat=status, iomsg=message)
    call next_group('plankton')
    read (unit, nml=larvae, iostat=status, iomsg=message)
    call next_group('larvae')
    read (unit, nml=output, iostat=status, iomsg=message)
    call next_group('output')
    close (unit)
    call check_settings()

  contains

    subroutine next_group(name)
      character(len=*), intent(in) :: name

      call require(status <= 0, 'in &'//name//': '//trim(message))
      rewind (unit)
    end subroutine next_group

  end subroutine read_settings

  subroutine check_settings()
    integer :: lists(8)

    lists = [n_tides, n_beds, n_gauges, n_fitted, n_sections, n_shoals, n_islands, n_outfalls]
    call require(all(lists >= 0 .and. lists <= max_list), 'a list is too long')
    call require(all(lists(1:4) > 0), 'give a tide, a spawning bed, a gauge and a constituent to fit')
    call require(min(cells_x, cells_y) >= 4, 'the grid needs four cells each way')
    call require(step_length > 0.0_dp .and. ramp_hours > 0.0_dp, 'times must be positive')
    call require(min(flow_substeps, wave_interval, quality_interval, log_interval, &
      reaction_substeps, larvae_per_bed, seed) >= 1, 'counts and intervals must be positive')
    call require(n_steps*step_length > ramp_hours*hour + (2*n_fitted + 3)*step_length, &
      'the run is too short for the harmonic analysis')
    call require(n_records >= 3 .and. n_records <= max_records, 'give 3 to 24 weather records')
    call require(all(record(1, 2:n_records) > record(1, 1:n_records - 1)), &
      'the weather records must be in order of time')
    call require(n_neighbours >= 1 .and. n_neighbours <= n_stations .and. n_stations <= max_stations, &
      'give at least n_neighbours stations, and at most 32')
    call require(implicitness >= 0.5_dp .and. implicitness <= 1.0_dp, 'implicitness is from 0.5 to 1')
    call require(base_flow > 0.0_dp, 'the river must flow')
  end subroutine check_settings

end module settings
