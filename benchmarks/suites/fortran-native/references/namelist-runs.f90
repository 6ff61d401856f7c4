program namelist_runs
  use iso_fortran_env, only: dp => real64
  implicit none
  type :: mesh
    integer :: nx
    real(dp) :: length
  end type mesh
  character(40) :: title
  integer :: steps, runs, i
  real(dp) :: dt, weights(4)
  logical :: restart
  type(mesh) :: grid
  namelist /run/ title, steps, dt, restart, weights, grid

  read (*, *) runs
  do i = 1, runs
    title = 'untitled'
    steps = 100
    dt = 0.1_dp
    restart = .false.
    weights = 1
    grid = mesh(10, 1)
    read (*, nml=run)
    print *, len_trim(title), steps * dt, grid%length / grid%nx, restart, weights
  end do
end program namelist_runs
