! The weather over the estuary. It has three parts: a regional record that drifts eastward, the
! departures from it at the shore stations, and a travelling low.
module weather
  use constants
  use settings
  use grid
  use fields
  implicit none
  private
  public :: update_weather, low_pressure

contains

  subroutine update_weather(g, s, time)
    type(mesh), intent(in) :: g
    type(state), intent(inout) :: s
    real(dp), intent(in) :: time
    integer :: i, j

    do i = 1, g%nx
      do j = 1, g%ny
        if (g%wet(i, j)) s%col(i, j)%air = air_at([g%x(i), g%y(j)], time, g%coriolis)
      end do
    end do
  end subroutine update_weather

  function air_at(point, time, coriolis) result(air)
    real(dp), intent(in) :: point(2), time, coriolis
    type(air_sample) :: air
    real(dp) :: regional(2:7), local(3:6), record_hour, daytime
    integer :: k

    record_hour = (time - point(1)/weather_speed)/hour
    do k = 2, 7
      regional(k) = spline_value(record(1, 1:n_records), record(k, 1:n_records), record_hour)
    end do
    local(3:3) = kriged(station(3:3, :), point/km, correlation_length(1))
    local(4:4) = kriged(station(4:4, :), point/km, correlation_length(2))
    local(5:6) = kriged(station(5:6, :), point/km, correlation_length(3))

    ! The land is warmest at three in the afternoon.
    daytime = 0.5_dp*(1.0_dp + cos(2.0_dp*pi*(time - 15.0_dp*hour)/day))
    air%wind = regional(2:3)*(1.0_dp + local(3)) + low_wind(point, time, coriolis)
    air%pressure = low_pressure(point, time)
    air%temperature = regional(4) + daytime*local(5) + (1.0_dp - daytime)*local(6)
    air%humidity = min(max(regional(5), 0.05_dp), 1.0_dp)
    air%cloud = min(max(regional(6), 0.0_dp), 1.0_dp)
    air%rain = max(regional(7)*(1.0_dp + local(4)), 0.0_dp)*1.0e-3_dp/hour
  end function air_at

  ! The natural cubic spline through a table. Beyond the table it keeps the value at the end.
  function spline_value(knots, values, at) result(y)
    real(dp), intent(in) :: knots(:), values(:), at
    real(dp) :: y, t, width, a, b
    real(dp), allocatable :: bend(:)
    integer :: k

    call spline_bends(knots, values, bend)
    t = min(max(at, knots(1)), knots(size(knots)))
    k = 1
    do while (t > knots(k + 1))
      k = k + 1
    end do
    width = knots(k + 1) - knots(k)
    b = (t - knots(k))/width
    a = 1.0_dp - b
    y = a*values(k) + b*values(k + 1) - a*b*width**2*((1.0_dp + a)*bend(k) + (1.0_dp + b)*bend(k + 1))/6.0_dp
  end function spline_value

  ! Its second derivatives at the knots, from the continuity of its slope.
  subroutine spline_bends(knots, values, bend)
    real(dp), intent(in) :: knots(:), values(:)
    real(dp), allocatable, intent(out) :: bend(:)
    real(dp), allocatable :: gap(:), chord(:), carry(:)
    real(dp) :: pivot
    integer :: k, n

    n = size(knots)
    allocate (bend(n), carry(n), gap(n - 1), chord(n - 1), source=0.0_dp)
    gap = knots(2:n) - knots(1:n - 1)
    chord = (values(2:n) - values(1:n - 1))/gap
    do k = 2, n - 1
      pivot = 2.0_dp*(gap(k - 1) + gap(k)) - gap(k - 1)*carry(k - 1)
      carry(k) = gap(k)/pivot
      bend(k) = (6.0_dp*(chord(k) - chord(k - 1)) - gap(k - 1)*bend(k - 1))/pivot
    end do
    do k = n - 1, 2, -1
      bend(k) = bend(k) - carry(k)*bend(k + 1)
    end do
  end subroutine spline_bends

  ! Ordinary kriging of what is known at the closest stations. The place and the length are in km.
  function kriged(known, place, length) result(departure)
    real(dp), intent(in) :: known(:, :), place(2), length
    real(dp) :: departure(size(known, 1))
    real(dp), allocatable :: among(:, :), to_place(:), unbiased(:), weight(:)
    integer :: chosen(n_neighbours), a, b

    chosen = closest_stations(place)
    allocate (among(n_neighbours, n_neighbours), to_place(n_neighbours))
    do a = 1, n_neighbours
      do b = 1, a
        among(a, b) = correlation(station(1:2, chosen(a)), station(1:2, chosen(b)), length)
      end do
      among(a, a) = among(a, a) + nugget
      to_place(a) = correlation(station(1:2, chosen(a)), place, length)
    end do
    call cholesky(among)
    weight = substituted(among, to_place)
    unbiased = substituted(among, spread(1.0_dp, 1, n_neighbours))
    weight = weight + unbiased*(1.0_dp - sum(weight))/sum(unbiased)
    departure = matmul(known(:, chosen), weight)
  end function kriged

  function closest_stations(place) result(chosen)
    real(dp), intent(in) :: place(2)
    integer :: chosen(n_neighbours), k
    real(dp) :: distance(n_stations)
    logical :: free(n_stations)

    distance = (station(1, 1:n_stations) - place(1))**2 + (station(2, 1:n_stations) - place(2))**2
    free = .true.
    do k = 1, n_neighbours
      chosen(k) = minloc(distance, dim=1, mask=free)
      free(chosen(k)) = .false.
    end do
  end function closest_stations

  ! Second-order autoregressive, which fits the records better than a Gaussian does.
  pure real(dp) function correlation(p, q, length)
    real(dp), intent(in) :: p(2), q(2), length
    real(dp) :: r

    r = sqrt(sum((p - q)**2))/length
    correlation = (1.0_dp + r)*exp(-r)
  end function correlation

  ! Replaces the lower triangle of a positive definite matrix by its Cholesky factor.
  pure subroutine cholesky(a)
    real(dp), intent(inout) :: a(:, :)
    integer :: row, k

    do row = 1, size(a, 1)
      do k = 1, row - 1
        a(row, k) = (a(row, k) - dot_product(a(row, 1:k - 1), a(k, 1:k - 1)))/a(k, k)
      end do
      a(row, row) = sqrt(a(row, row) - sum(a(row, 1:row - 1)**2))
    end do
  end subroutine cholesky

  pure function substituted(factor, rhs) result(x)
    real(dp), intent(in) :: factor(:, :), rhs(:)
    real(dp), allocatable :: x(:)
    integer :: k, n

    n = size(rhs)
    x = rhs
    do k = 1, n
      x(k) = (x(k) - dot_product(factor(k, 1:k - 1), x(1:k - 1)))/factor(k, k)
    end do
    do k = n, 1, -1
      x(k) = (x(k) - dot_product(factor(k + 1:n, k), x(k + 1:n)))/factor(k, k)
    end do
  end function substituted

  ! Where a point lies from the centre of the low, how far (never quite zero), and the exponent
  ! of Holland's (1980) profile there.
  pure subroutine from_low(point, time, offset, radius, exponent)
    real(dp), intent(in) :: point(2), time
    real(dp), intent(out) :: offset(2), radius, exponent

    offset = point - (low_start*km + low_velocity*time)
    radius = sqrt(sum(offset**2) + km**2)
    exponent = (low_radius*km/radius)**low_shape
  end subroutine from_low

  ! In Pa above the mean, so negative.
  pure real(dp) function low_pressure(point, time)
    real(dp), intent(in) :: point(2), time
    real(dp) :: offset(2), radius, exponent

    call from_low(point, time, offset, radius, exponent)
    low_pressure = 100.0_dp*low_depth*(exp(-exponent) - 1.0_dp)
  end function low_pressure

  ! The gradient wind, slowed and turned inward by friction at the surface.
  pure function low_wind(point, time, coriolis) result(wind)
    real(dp), intent(in) :: point(2), time, coriolis
    real(dp), parameter :: slowing = 0.75_dp, inflow = 20.0_dp*degree
    real(dp) :: wind(2), offset(2), radius, exponent, turning, speed, around(2)

    call from_low(point, time, offset, radius, exponent)
    turning = 0.5_dp*radius*abs(coriolis)
    speed = sqrt(100.0_dp*low_depth*low_shape*exponent*exp(-exponent)/rho_air + turning**2) - turning
    around = sign(1.0_dp, coriolis)*[-offset(2), offset(1)]
    wind = slowing*speed*(cos(inflow)*around - sin(inflow)*offset)/radius
  end function low_wind

end module weather
