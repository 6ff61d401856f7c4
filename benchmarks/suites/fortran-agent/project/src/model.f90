! The first state, and the order of the processes in a coupling step.
module model
  use constants
  use settings
  use grid
  use fields
  use weather, only: update_weather
  use forcing, only: start_forcing, exchange_with_air, update_waves, add_outfalls
  use flow, only: advance_flow, set_slow_forces
  use transport, only: advect, diffuse, update_density, update_mixing
  use sediment, only: start_bed, move_sediment
  use quality, only: react
  implicit none
  private
  public :: start_model, step_model

contains

  ! Water at rest, mixed from river and sea across a front. Rotation holds the fresh water against
  ! one bank, and there is a bloom on the seaward side.
  subroutine start_model(g, s)
    type(mesh), intent(out) :: g
    type(state), intent(out) :: s
    real(dp) :: along, across, beyond, fresh
    integer :: i, j, n

    call build_estuary(g)
    call new_state(g, s)
    call start_forcing(g)
    call start_bed(g, s)
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      along = g%x(i)/(basin_length*km)
      across = g%y(j)/(basin_width*km) - 0.5_dp
      beyond = (along - front_place + sign(0.15_dp, latitude)*across)/front_width
      fresh = 0.5_dp*(1.0_dp + tanh(beyond))
      associate (conc => s%col(i, j)%conc)
        conc = sea_water + fresh*(river_water - sea_water)
        conc(phyto:zoo) = conc(phyto:zoo)*(1.0_dp + 1.5_dp*exp(-(beyond + 1.0_dp)**2))
        conc(age) = 20.0_dp*fresh*(1.0_dp - fresh)
      end associate
    end do
  end subroutine start_model

  ! The waves and the reactions are renewed on the first step of their intervals, and serve for
  ! the whole of them.
  subroutine step_model(g, s, step)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    integer, intent(in) :: step
    real(dp) :: dt

    dt = step_length
    call update_weather(g, s, s%time + 0.5_dp*dt)
    call exchange_with_air(g, s, dt)
    if (mod(step - 1, wave_interval) == 0) call update_waves(g, s)
    call update_density(g, s)
    call update_mixing(g, s)
    call set_slow_forces(g, s)
    call advance_flow(g, s, dt, flow_substeps)
    call advect(g, s, dt)
    call add_outfalls(g, s, dt)
    call diffuse(g, s, dt)
    call move_sediment(g, s, dt)
    if (mod(step - 1, quality_interval) == 0) call react(g, s, dt*min(quality_interval, n_steps - step + 1))
  end subroutine step_model

end module model
