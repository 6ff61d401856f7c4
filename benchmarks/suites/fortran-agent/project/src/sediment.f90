! Mud and sand: exchange with the bed, consolidation, and the bed load of sand.
! The bed changes too little in a run to alter the depths.
module sediment
  use constants
  use settings
  use grid
  use fields
  implicit none
  private
  public :: start_bed, move_sediment

  real(dp), parameter :: buoyant_gravity = gravity*(rho_grain/rho_water - 1.0_dp)
  real(dp), parameter :: thin_layer = 0.5_dp     ! kg/m2 at which the bed gives half of what is asked

  real(dp), external :: swvisc

contains

  ! The bed is sandy at the mouth and in the channel, and muddy at the head and by the banks.
  subroutine start_bed(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp) :: muddy
    integer :: i, j, n

    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      muddy = 0.1_dp + 0.45_dp*g%x(i)/(basin_length*km) + 0.35_dp*exp(-g%offshore(i, j)/(shore_scale*km))
      s%col(i, j)%bed = bed_mass*[muddy, 1.0_dp - muddy]
      s%col(i, j)%firm_mud = 2.0_dp*bed_mass*muddy
      s%col(i, j)%bed_nitrogen = 150.0_dp*muddy
    end do
  end subroutine start_bed

  subroutine move_sediment(g, s, dt)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: dt
    real(dp) :: load(2, 0:g%nx + 1, 0:g%ny + 1), u(2), h, mean_stress, threshold, settling
    integer :: i, j, n

    load = 0.0_dp
    !$omp parallel do private(i, j, u, h, mean_stress, threshold, settling)
    do n = 1, g%n_wet
      i = g%wet_i(n)
      j = g%wet_j(n)
      h = depth_at(g, s%col, i, j)
      u = velocity_at(g, s%col, i, j)
      call skin_stress(s%col(i, j), u, h, mean_stress)
      call grain_properties(s%col(i, j), threshold, settling)
      call exchange_mud(s%col(i, j), h, dt)
      call exchange_sand(s%col(i, j), h, threshold, settling, dt)
      load(:, i, j) = bed_load(s%col(i, j), u, mean_stress, threshold)
    end do
    !$omp end parallel do
    call shift_bed(g, s, load, dt)
  end subroutine move_sediment

  ! The mean and the peak stress on the grains under waves and current, after Soulsby (1997).
  subroutine skin_stress(c, u, h, mean_stress)
    type(column), intent(inout) :: c
    real(dp), intent(in) :: u(2), h
    real(dp), intent(out) :: mean_stress
    real(dp) :: roughness, of_current, of_waves, excursion, alignment

    roughness = sand_diameter/12.0_dp
    of_current = rho_water*sum(u**2)*(0.4_dp/(log(h/roughness) - 1.0_dp))**2
    excursion = c%orbital_speed*c%wave_period/(2.0_dp*pi) + roughness
    of_waves = 0.695_dp*rho_water*(excursion/roughness)**(-0.52_dp)*c%orbital_speed**2
    mean_stress = of_current*(1.0_dp + 1.2_dp*(of_waves/(of_current + of_waves + 1.0e-6_dp))**3.2_dp)
    alignment = abs(dot_product(u, c%air%wind))/(norm2(u)*norm2(c%air%wind) + 1.0e-3_dp)
    c%bed_stress = sqrt(mean_stress**2 + of_waves**2 + 2.0_dp*mean_stress*of_waves*alignment)
  end subroutine skin_stress

  ! The stress that first moves the sand, which mud in the bed raises, and its settling speed.
  subroutine grain_properties(c, threshold, settling)
    type(column), intent(in) :: c
    real(dp), intent(out) :: threshold, settling
    real(dp) :: viscosity, grain, shields

    viscosity = swvisc(c%conc(salt), c%conc(heat))
    grain = sand_diameter*(buoyant_gravity/viscosity**2)**(1.0_dp/3.0_dp)
    shields = 0.3_dp/(1.0_dp + 1.2_dp*grain) + 0.055_dp*(1.0_dp - exp(-0.02_dp*grain))
    threshold = shields*rho_water*buoyant_gravity*sand_diameter*(1.0_dp + c%bed(mud)/sum(c%bed))
    settling = viscosity/sand_diameter*(sqrt(10.36_dp**2 + 1.049_dp*grain**3) - 10.36_dp)
  end subroutine grain_properties

  ! Erosion after Partheniades and deposition after Krone. Flocs grow with salt and with the
  ! concentration. Fresh mud firms with time, and only a much greater stress frees it again.
  subroutine exchange_mud(c, h, dt)
    type(column), intent(inout) :: c
    real(dp), intent(in) :: h, dt
    real(dp) :: flocs, falling, asked, eroded, suspended, firmed, freed

    flocs = (1.0_dp + 2.0_dp*c%conc(salt)/(c%conc(salt) + 3.0_dp))*(1.0_dp + 4.0_dp*c%conc(mud))
    falling = mud_settling*flocs*max(1.0_dp - c%bed_stress/deposition_stress, 0.0_dp)
    asked = mud_erosion*dt*max(c%bed_stress/erosion_stress - 1.0_dp, 0.0_dp)
    eroded = asked*c%bed(mud)/(c%bed(mud) + thin_layer + asked)
    suspended = (h*c%conc(mud) + eroded)/(h + falling*dt)
    c%bed(mud) = c%bed(mud) + h*(c%conc(mud) - suspended)
    c%conc(mud) = suspended

    firmed = c%bed(mud)*(1.0_dp - exp(-dt/(consolidation_days*day)))
    freed = c%firm_mud*dt/(dt + 5.0_dp*day)*tanh((c%bed_stress/(4.0_dp*erosion_stress))**2)
    c%bed(mud) = c%bed(mud) + freed - firmed
    c%firm_mud = c%firm_mud + firmed - freed
  end subroutine exchange_mud

  ! The sand relaxes to the load that the stress can hold: the reference concentration of Smith
  ! and McLean, times the mean of a profile that is steeper for a greater Rouse number.
  subroutine exchange_sand(c, h, threshold, settling, dt)
    type(column), intent(inout) :: c
    real(dp), intent(in) :: h, threshold, settling, dt
    real(dp) :: excess, reference, rouse, profile, capacity, lifted

    excess = 2.4e-3_dp*max(c%bed_stress/threshold - 1.0_dp, 0.0_dp)
    reference = 0.65_dp*rho_grain*excess/(1.0_dp + excess)*c%bed(sand)/(sum(c%bed) + thin_layer)
    rouse = settling/(0.4_dp*sqrt(c%bed_stress/rho_water + 1.0e-6_dp))
    profile = 0.02_dp/(1.0_dp + rouse**2)
    capacity = reference*profile
    lifted = h*(capacity - c%conc(sand))*(1.0_dp - exp(-settling*dt/h))
    lifted = min(lifted, 0.5_dp*c%bed(sand))
    c%conc(sand) = c%conc(sand) + lifted/h
    c%bed(sand) = c%bed(sand) - lifted
  end subroutine exchange_sand

  ! Meyer-Peter and Mueller's formula, in kg/m/s along the current.
  pure function bed_load(c, u, stress, threshold) result(load)
    type(column), intent(in) :: c
    real(dp), intent(in) :: u(2), stress, threshold
    real(dp) :: load(2), mobility, rate

    mobility = max(stress - threshold, 0.0_dp)/(rho_water*buoyant_gravity*sand_diameter)
    rate = 8.0_dp*rho_grain*sqrt(buoyant_gravity*(sand_diameter*mobility)**3)
    load = rate*c%bed(sand)/(sum(c%bed) + thin_layer)*u/(norm2(u) + 1.0e-3_dp)
  end function bed_load

  ! Each cell sends its load to the cell downstream, and a little more of it downhill.
  subroutine shift_bed(g, s, load, dt)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: load(:, 0:, 0:), dt
    real(dp), parameter :: downhill = 1.5_dp
    real(dp) :: slope, moved
    integer :: i, j, axis, ip, jp

    do axis = 1, 2
      do j = 1, g%ny
        do i = 1, g%nx
          if (g%face(i, j, axis) /= inner_face) cycle
          ip = i + di(axis)
          jp = j + dj(axis)
          slope = (g%bed(ip, jp) - g%bed(i, j))/g%spacing(axis)
          moved = max(load(axis, i, j), 0.0_dp)*(1.0_dp - downhill*slope) &
            + min(load(axis, ip, jp), 0.0_dp)*(1.0_dp + downhill*slope)
          moved = moved*dt/g%spacing(axis)
          s%col(i, j)%bed(sand) = s%col(i, j)%bed(sand) - moved
          s%col(ip, jp)%bed(sand) = s%col(ip, jp)%bed(sand) + moved
        end do
      end do
    end do
  end subroutine shift_bed

end module sediment
