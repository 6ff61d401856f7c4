! Budgets of what is conserved, and statistics over the estuary.
module budgets
  use constants
  use settings
  use grid
  use fields
  implicit none
  private
  public :: climate, stocks, gains, add_to_climate, log_progress, report_budgets, report_fields, report_climate

  integer, parameter, public :: n_accounts = 6
  character(len=*), parameter, public :: account_name(n_accounts) = [character(len=8) :: &
    'water', 'salt', 'heat', 'sediment', 'nitrogen', 'carbon']

  integer, parameter :: n_levels = 3, n_watched = 4, n_lags = 4
  real(dp), parameter :: levels(n_levels) = [0.1_dp, 0.5_dp, 0.9_dp]
  character(len=*), parameter :: watched_name(n_watched) = [character(len=11) :: &
    'salinity', 'oxygen', 'bed stress', 'wave height']

  ! Sums over the samples of a run.
  type climate
    integer :: samples = 0
    real(dp) :: quantile(n_levels, n_watched) = 0.0_dp
    real(dp) :: air(4) = 0.0_dp
    real(dp) :: intrusion = 0.0_dp, enstrophy = 0.0_dp
  end type climate

  external :: quants

contains

  ! From amounts of water and of each tracer to the accounts, in m3, kg, J, kg, mol and mol.
  pure function in_accounts(amount) result(account)
    real(dp), intent(in) :: amount(0:n_tracers)
    real(dp) :: account(n_accounts)

    account(1) = amount(water)
    account(2) = amount(salt)
    account(3) = heat_capacity*amount(heat)
    account(4) = amount(mud) + amount(sand)
    account(5) = 1.0e-3_dp*sum(amount(phyto:nitrate))
    account(6) = 1.0e-3_dp*(amount(inorganic) + carbon_ratio*sum(amount(phyto:organic)))
  end function in_accounts

  ! What the water and the bed hold now.
  function stocks(g, s) result(account)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    real(dp) :: account(n_accounts), amount(0:n_tracers), h
    integer :: n

    amount = 0.0_dp
    do n = 1, g%n_wet
      h = depth_at(g, s%col, g%wet_i(n), g%wet_j(n))
      associate (c => s%col(g%wet_i(n), g%wet_j(n)))
        amount = amount + h*[1.0_dp, c%conc]
        amount(mud) = amount(mud) + c%bed(mud) + c%firm_mud
        amount(sand) = amount(sand) + c%bed(sand)
        amount(detritus) = amount(detritus) + c%bed_nitrogen
      end associate
    end do
    account = in_accounts(g%area*amount)
  end function stocks

  ! What has entered since the start, by each way.
  function gains(s) result(account)
    type(state), intent(in) :: s
    real(dp) :: account(n_accounts, 3)
    integer :: way

    do way = by_sea, by_air
      account(:, way) = in_accounts(s%ledger(:, way))
    end do
  end function gains

  subroutine report_budgets(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    real(dp) :: held(n_accounts), entered(n_accounts, 3), exposure
    integer :: k

    held = stocks(g, s)
    entered = gains(s)
    call heading('Budgets: the stock, and the gains from sea, land and air')
    do k = 1, n_accounts
      call put(account_name(k), [held(k), entered(k, :)])
    end do
    exposure = g%n_wet*g%area*s%time
    call put('surface heating (W/m2)', s%heat_terms/exposure)
    call put('production (mmol C/m2/day)', [carbon_ratio*s%produced*day/exposure])
  end subroutine report_budgets

  ! One line: the mean level, the kinetic and potential energy, and the sediment in suspension.
  subroutine log_progress(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    real(dp) :: total(4), h
    character(len=26) :: label
    integer :: n

    total = 0.0_dp
    do n = 1, g%n_wet
      h = depth_at(g, s%col, g%wet_i(n), g%wet_j(n))
      associate (c => s%col(g%wet_i(n), g%wet_j(n)))
        total(1) = total(1) + c%level
        total(2) = total(2) + 0.5_dp*rho_water*sum(c%discharge**2)/h
        total(3) = total(3) + 0.5_dp*rho_water*gravity*c%level**2
        total(4) = total(4) + h*sum(c%conc(mud:sand))
      end associate
    end do
    write (label, '(a, i5)') 'step', nint(s%time/step_length)
    call put(label, total/g%n_wet)
  end subroutine log_progress

  pure function mean_and_deviation(values, weight) result(moments)
    real(dp), intent(in) :: values(:), weight(:)
    real(dp) :: moments(2)

    moments(1) = sum(weight*values)/sum(weight)
    moments(2) = sqrt(sum(weight*(values - moments(1))**2)/sum(weight))
  end function mean_and_deviation

  subroutine report_fields(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    type(column), allocatable :: c(:)
    real(dp) :: depth(g%n_wet), even(g%n_wet)
    integer :: m

    allocate (c(g%n_wet))
    c = pack(s%col, g%wet)
    depth = c%level - pack(g%bed, g%wet)
    even = 1.0_dp
    call heading('The water at the end: mean and deviation by volume')
    do m = 1, n_tracers
      call put(tracer_name(m), mean_and_deviation(c%conc(m), depth))
    end do
    call put('pH', mean_and_deviation(c%ph, depth))
    call put('carbon dioxide', mean_and_deviation(c%pco2, depth))
    call put('diffusivity', mean_and_deviation(c%diffusivity, depth))
    call heading('The bed and the waves at the end: mean and deviation by area')
    call put('fresh mud', mean_and_deviation(c%bed(mud), even))
    call put('firm mud', mean_and_deviation(c%firm_mud, even))
    call put('sand', mean_and_deviation(c%bed(sand), even))
    call put('nitrogen', mean_and_deviation(c%bed_nitrogen, even))
    call put('wave period', mean_and_deviation(c%wave_period, even))
    call heading('Patchiness: semivariance at each lag')
    call put('phytoplankton', semivariance(g, c%conc(phyto)))
    call put('temperature', semivariance(g, c%conc(heat)))
  end subroutine report_fields

  ! Half the mean squared difference between cells that are one, two or more lags apart.
  ! A pair is shared between the two lags on either side of its distance.
  function semivariance(g, values) result(gamma)
    type(mesh), intent(in) :: g
    real(dp), intent(in) :: values(:)
    real(dp) :: gamma(n_lags), pairs(n_lags), lags, weight
    integer :: a, b, k

    gamma = 0.0_dp
    pairs = 0.0_dp
    do a = 2, g%n_wet
      do b = 1, a - 1
        lags = hypot(g%x(g%wet_i(a)) - g%x(g%wet_i(b)), g%y(g%wet_j(a)) - g%y(g%wet_j(b)))/(lag_width*km)
        do k = 1, n_lags
          weight = max(1.0_dp - abs(lags - k), 0.0_dp)
          pairs(k) = pairs(k) + weight
          gamma(k) = gamma(k) + 0.5_dp*weight*(values(a) - values(b))**2
        end do
      end do
    end do
    gamma = gamma/max(pairs, tiny(1.0_dp))
  end function semivariance

  subroutine add_to_climate(g, s, sums)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    type(climate), intent(inout) :: sums
    real(dp) :: watched(g%n_wet, n_watched), found(n_levels)
    integer :: n, k

    do n = 1, g%n_wet
      associate (c => s%col(g%wet_i(n), g%wet_j(n)))
        watched(n, :) = [c%conc(salt), c%conc(oxygen), c%bed_stress, c%wave_height]
        sums%air = sums%air + [norm2(c%air%wind), norm2(c%wind_stress), c%air%temperature, &
          c%air%rain*hour*1.0e3_dp]/g%n_wet
      end associate
    end do
    do k = 1, n_watched
      call quants(g%n_wet, watched(:, k), n_levels, levels, found)
      sums%quantile(:, k) = sums%quantile(:, k) + found
    end do
    sums%intrusion = sums%intrusion + salt_intrusion(g, s)
    sums%enstrophy = sums%enstrophy + enstrophy(g, s)
    sums%samples = sums%samples + 1
  end subroutine add_to_climate

  ! How far from the mouth the mean salinity of a cross section first falls to half the sea's.
  real(dp) function salt_intrusion(g, s) result(distance)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    real(dp) :: depth(0:g%ny + 1), mean, seaward, half
    integer :: i

    half = 0.5_dp*sea_water(salt)
    seaward = sea_water(salt)
    distance = g%x(g%nx)
    do i = 1, g%nx
      depth = merge(s%col(i, :)%level - g%bed(i, :), 0.0_dp, g%wet(i, :))
      mean = sum(depth*s%col(i, :)%conc(salt))/sum(depth)
      if (mean < half) then
        distance = g%x(i) - g%spacing(1)*(half - mean)/(seaward - mean)
        exit
      end if
      seaward = mean
    end do
  end function salt_intrusion

  ! Half the mean square of the vorticity, from the circulation round each corner in open water.
  real(dp) function enstrophy(g, s)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    real(dp) :: rising(2), falling(2), vorticity
    integer :: i, j

    enstrophy = 0.0_dp
    do j = 1, g%ny - 1
      do i = 1, g%nx - 1
        if (.not. all(g%wet(i:i + 1, j:j + 1))) cycle
        rising = velocity_at(g, s%col, i + 1, j + 1) - velocity_at(g, s%col, i, j)
        falling = velocity_at(g, s%col, i + 1, j) - velocity_at(g, s%col, i, j + 1)
        vorticity = 0.5_dp*((rising(2) + falling(2))/g%spacing(1) - (rising(1) - falling(1))/g%spacing(2))
        enstrophy = enstrophy + 0.5_dp*vorticity**2/g%n_wet
      end do
    end do
  end function enstrophy

  subroutine report_climate(sums)
    type(climate), intent(in) :: sums
    integer :: k

    call heading('Means over the run: lowest tenth, median and highest tenth by area')
    do k = 1, n_watched
      call put(watched_name(k), sums%quantile(:, k)/sums%samples)
    end do
    call heading('Other means over the run')
    call put('wind, stress, air, rain', sums%air/sums%samples)
    call put('intrusion (km), enstrophy', [sums%intrusion/km, sums%enstrophy]/sums%samples)
  end subroutine report_climate

end module budgets
