! Kinds, physical constants, and the numbering of the tracers.
module constants
  implicit none

  integer, parameter :: dp = kind(1.0d0)

  real(dp), parameter :: pi = 3.14159265358979324_dp
  real(dp), parameter :: degree = pi/180.0_dp
  real(dp), parameter :: hour = 3600.0_dp, day = 86400.0_dp, km = 1000.0_dp
  real(dp), parameter :: gravity = 9.81_dp
  real(dp), parameter :: earth_rotation = 7.2921e-5_dp
  real(dp), parameter :: rho_water = 1015.0_dp, rho_air = 1.2_dp, rho_grain = 2650.0_dp
  real(dp), parameter :: heat_capacity = 4.05e6_dp      ! J/m3/K
  real(dp), parameter :: mean_pressure = 101325.0_dp    ! Pa
  real(dp), parameter :: carbon_ratio = 6.625_dp        ! mol C for each mol N in living matter

  ! Units: salinity; degrees Celsius; kg/m3 of mud and sand; days of age; mmol/m3 of nitrogen
  ! from phytoplankton to nitrate; mmol/m3 of oxygen, inorganic carbon and alkalinity.
  integer, parameter :: salt = 1, heat = 2, mud = 3, sand = 4, age = 5
  integer, parameter :: phyto = 6, zoo = 7, detritus = 8, organic = 9, ammonium = 10, nitrate = 11
  integer, parameter :: oxygen = 12, inorganic = 13, alkalinity = 14
  integer, parameter :: n_tracers = 14
  character(len=*), parameter :: tracer_name(n_tracers) = [character(len=16) :: &
    'salinity', 'temperature', 'mud', 'sand', 'age', 'phytoplankton', 'zooplankton', 'detritus', &
    'organic nitrogen', 'ammonium', 'nitrate', 'oxygen', 'inorganic carbon', 'alkalinity']

contains

  ! One line of the report.
  subroutine put(label, values)
    character(len=*), intent(in) :: label
    real(dp), intent(in) :: values(:)
    character(len=26) :: padded

    padded = label
    write (*, '(2x, a, *(es20.11))') padded, values
  end subroutine put

  subroutine heading(text)
    character(len=*), intent(in) :: text

    write (*, '(/, a)') text
  end subroutine heading

  ! Ends the run with a message unless the condition holds.
  subroutine require(condition, message)
    use, intrinsic :: iso_fortran_env, only: error_unit
    logical, intent(in) :: condition
    character(len=*), intent(in) :: message

    if (condition) return
    write (error_unit, '(2a)') 'estuary: ', message
    stop 1
  end subroutine require

end module constants
