! The state of the model: one record for each column of water, and the ledger of the budgets.
module fields
  use constants
  use grid
  implicit none
  private
  public :: air_sample, column, state, new_state, depth_at, velocity_at, gradient

  ! The ways into the estuary. Row zero of the ledger is the water itself.
  integer, parameter, public :: by_sea = 1, by_land = 2, by_air = 3, water = 0

  type air_sample
    real(dp) :: wind(2) = 0.0_dp             ! m/s
    real(dp) :: pressure = 0.0_dp            ! Pa above the mean
    real(dp) :: temperature = 0.0_dp
    real(dp) :: humidity = 0.0_dp, cloud = 0.0_dp
    real(dp) :: rain = 0.0_dp                ! m/s
  end type air_sample

  type column
    real(dp) :: level = 0.0_dp               ! m above mean sea level
    real(dp) :: discharge(2) = 0.0_dp        ! m2/s
    real(dp) :: conc(n_tracers) = 0.0_dp
    type(air_sample) :: air
    real(dp) :: wind_stress(2) = 0.0_dp      ! Pa
    real(dp) :: sunlight = 0.0_dp            ! W/m2 below the surface
    real(dp) :: wave_height = 0.0_dp, wave_period = 1.0_dp, orbital_speed = 0.0_dp
    real(dp) :: radiation_stress(3) = 0.0_dp ! m3/s2
    real(dp) :: density = 0.0_dp             ! kg/m3 above the reference
    real(dp) :: push(2) = 0.0_dp             ! m2/s2, the forces held fixed over a coupling step
    real(dp) :: viscosity = 0.0_dp, diffusivity = 0.0_dp
    real(dp) :: bed_stress = 0.0_dp          ! Pa, the peak under waves and current
    real(dp) :: bed(mud:sand) = 0.0_dp       ! kg/m2 in the active layer
    real(dp) :: firm_mud = 0.0_dp            ! kg/m2 beneath it
    real(dp) :: bed_nitrogen = 0.0_dp        ! mmol/m2
    real(dp) :: ph = 0.0_dp, pco2 = 0.0_dp, aragonite = 0.0_dp
  end type column

  type state
    real(dp) :: time = 0.0_dp                        ! s from the start
    type(column), allocatable :: col(:, :)
    type(column), allocatable :: before(:, :)        ! as the last step of the flow found them
    real(dp), allocatable :: passed(:, :, :)         ! m3 through each face in that step
    real(dp) :: ledger(0:n_tracers, 3) = 0.0_dp      ! gains since the start, in m3 times concentration
    real(dp) :: heat_terms(4) = 0.0_dp               ! J: short wave, long wave, sensible, latent
    real(dp) :: produced = 0.0_dp                    ! mmol of nitrogen taken up by phytoplankton
  end type state

contains

  subroutine new_state(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(out) :: s

    allocate (s%col(0:g%nx + 1, 0:g%ny + 1), s%before(0:g%nx + 1, 0:g%ny + 1))
    allocate (s%passed(0:g%nx, 0:g%ny, 2), source=0.0_dp)
  end subroutine new_state

  pure real(dp) function depth_at(g, col, i, j)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    integer, intent(in) :: i, j

    depth_at = col(i, j)%level - g%bed(i, j)
  end function depth_at

  pure function velocity_at(g, col, i, j) result(u)
    type(mesh), intent(in) :: g
    type(column), intent(in) :: col(0:, 0:)
    integer, intent(in) :: i, j
    real(dp) :: u(2)

    u = col(i, j)%discharge/depth_at(g, col, i, j)
  end function velocity_at

  ! The gradient of a field in each wet cell: centred in open water, and one-sided beside land.
  function gradient(g, field) result(slope)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: field(0:, 0:)
    real(dp) :: slope(2, g%nx, g%ny)
    integer :: i, j, n, axis, back, ahead

    slope = 0.0_dp
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      do axis = 1, 2
        back = merge(1, 0, g%wet(i - di(axis), j - dj(axis)))
        ahead = merge(1, 0, g%wet(i + di(axis), j + dj(axis)))
        slope(axis, i, j) = (field(i + ahead*di(axis), j + ahead*dj(axis)) &
          - field(i - back*di(axis), j - back*dj(axis)))/(max(back + ahead, 1)*g%spacing(axis))
      end do
    end do
  end function gradient

end module fields
