program main
  use output
  implicit none
  integer :: n, days, step
  real(wp) :: depth, peak, t_air, wind, extinction, dt = 1800, loss, began, ended
  character(80) :: file
  type(lake) :: it
  namelist /setup/ n, days, depth, peak, t_air, wind, extinction
  call cpu_time(began)
  call get_command_argument(1, file)
  open (10, file=file)
  read (10, setup)
  it = new_lake(n, depth, 18.0_wp, 7.0_wp, extinction)
  do step = 1, 48*days
    loss = longwave(it%t(1), t_air - 8) + sensible(it%t(1), t_air, wind)*fudge(t_air, wind)
    call heat(it, sunlight((step - 0.5_wp)*dt, peak), loss, dt)
    call convect(it)
    call diffuse(it, 0.002_wp*wind, dt)
    if (mod(step, 48) == 0) call daily(it, step/48)
  end do
  print *, 'spread', deviation(it%t), 'stability', stability(it), 'overturns', it%overturns
  call save_profile(it, 'profile.txt')
  call cpu_time(ended)
  print '(a, f8.3)', 'cpu seconds', ended - began
end program
