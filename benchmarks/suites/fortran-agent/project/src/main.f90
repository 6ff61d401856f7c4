! A depth-averaged model of an estuary. It reads one case file and prints a report.
program estuary
  use constants
  use settings
  use grid, only: mesh
  use fields, only: state
  use model, only: start_model, step_model
  use particles, only: swarm, spawn, advance_swarm, report_swarm
  use gauges, only: records, start_records, take_records, report_records
  use budgets
  implicit none

  type(mesh) :: g
  type(state) :: s
  type(swarm) :: brood
  type(records) :: book
  type(climate) :: sums
  character(len=1024) :: path
  integer :: step, settling_steps

  call require(command_argument_count() == 1, 'give one case file, as in: estuary FILE.nml')
  call get_command_argument(1, path)
  call read_settings(trim(path))
  call start_model(g, s)
  call spawn(g, brood)
  call start_records(g, book)
  settling_steps = nint(ramp_hours*hour/step_length)

  write (*, '(a)') trim(title)
  call heading('Means by area: level (m), kinetic and potential energy (J/m2), suspended load (kg/m2)')
  do step = 1, n_steps
    call step_model(g, s, step)
    call advance_swarm(g, s, brood, step_length)
    if (step > settling_steps) then
      call take_records(g, s, book)
      call add_to_climate(g, s, sums)
    end if
    if (mod(step, log_interval) == 0) call log_progress(g, s)
  end do

  call report_budgets(g, s)
  call report_fields(g, s)
  call report_climate(sums)
  call report_records(g, book)
  call report_swarm(g, brood)
end program estuary
