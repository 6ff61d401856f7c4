! Records that are kept once the start has passed: the level everywhere, the gauges, and the
! transports through cross sections. Their harmonic analysis is at the end of the run.
module gauges
  use constants
  use settings
  use grid
  use fields
  implicit none
  private
  public :: records, tidal_fit, start_records, take_records, report_records, analysed

  integer, parameter :: r_level = 1, r_east = 2, r_north = 3, r_salt = 4, r_mud = 5, n_readings = 5
  integer, parameter :: n_classes = 20, n_modes = 3
  real(dp), parameter :: class_width = 2.0_dp  ! of salinity

  type section
    integer :: i                               ! the faces ahead of this column of cells
    real(dp) :: net = 0.0_dp, flood = 0.0_dp   ! m3, landward
    real(dp) :: salt_carried = 0.0_dp
    real(dp) :: energy = 0.0_dp                ! J
    real(dp) :: by_class(0:n_classes) = 0.0_dp ! the net volume, sorted by its salinity
  end type section

  type records
    integer :: taken = 0
    integer, allocatable :: cell(:, :)
    real(dp), allocatable :: time(:)
    real(dp), allocatable :: reading(:, :, :)  ! gauge, quantity, time
    real(dp), allocatable :: level(:, :)       ! wet cell, time
    real(dp), allocatable :: turbidity(:, :)   ! likewise
    type(section), allocatable :: cut(:)
  end type records

  type tidal_fit
    real(dp) :: mean, misfit
    real(dp), allocatable :: amplitude(:), phase(:)
  end type tidal_fit

  real(dp), external :: crest
  external :: harmon, ellips, period, eofs

contains

  subroutine start_records(g, book)
    type(mesh), intent(in) :: g
    type(records), intent(out) :: book
    integer :: k

    allocate (book%cell(2, n_gauges), book%time(n_steps), book%cut(n_sections))
    allocate (book%reading(n_gauges, n_readings, n_steps), book%level(g%n_wet, n_steps))
    allocate (book%turbidity(g%n_wet, n_steps))
    do k = 1, n_gauges
      book%cell(:, k) = nearest_cell(g, site_position(gauge_site(:, k)))
    end do
    do k = 1, n_sections
      book%cut(k)%i = min(max(nint(section_place(k)*g%nx), 1), g%nx - 1)
    end do
  end subroutine start_records

  subroutine take_records(g, s, book)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    type(records), intent(inout) :: book
    integer :: k, i, j

    book%taken = book%taken + 1
    book%time(book%taken) = s%time
    book%level(:, book%taken) = pack(s%col%level, g%wet)
    book%turbidity(:, book%taken) = pack(s%col%conc(mud), g%wet)
    do k = 1, n_gauges
      i = book%cell(1, k)
      j = book%cell(2, k)
      book%reading(k, :, book%taken) = [s%col(i, j)%level, velocity_at(g, s%col, i, j), &
        s%col(i, j)%conc(salt), s%col(i, j)%conc(mud)]
    end do
    do k = 1, n_sections
      call add_to_section(g, s, book%cut(k))
    end do
  end subroutine take_records

  subroutine add_to_section(g, s, cut)
    type(mesh), intent(in) :: g
    type(state), intent(in) :: s
    type(section), intent(inout) :: cut
    real(dp) :: volume, level, salinity, place
    integer :: i, j, k

    i = cut%i
    do j = 1, g%ny
      if (g%face(i, j, 1) /= inner_face) cycle
      volume = s%passed(i, j, 1)
      level = 0.25_dp*(sum(s%col(i:i + 1, j)%level) + sum(s%before(i:i + 1, j)%level))
      salinity = 0.5_dp*sum(s%col(i:i + 1, j)%conc(salt))
      cut%net = cut%net + volume
      cut%flood = cut%flood + max(volume, 0.0_dp)
      cut%salt_carried = cut%salt_carried + volume*salinity
      cut%energy = cut%energy + rho_water*gravity*level*volume
      place = salinity/class_width
      k = min(int(place), n_classes - 1)
      cut%by_class(k:k + 1) = cut%by_class(k:k + 1) + volume*[k + 1 - place, place - k]
    end do
  end subroutine add_to_section

  ! The total exchange flow of MacCready (2011): the volume of the classes of salinity that went
  ! landward on balance, and the mean salinity of the balances in both directions.
  pure function exchange_flow(cut, span) result(exchange)
    type(section), intent(in) :: cut
    real(dp), intent(in) :: span
    real(dp) :: exchange(2), salinity(0:n_classes), crossed(0:n_classes)
    integer :: k

    salinity = [(k*class_width, k = 0, n_classes)]
    crossed = abs(cut%by_class)
    exchange(1) = sum(max(cut%by_class, 0.0_dp))/span
    exchange(2) = sum(crossed*salinity)/sum(crossed)
  end function exchange_flow

  ! The constituents in fitted_name that best fit a record.
  function analysed(time, values) result(fit)
    real(dp), intent(in) :: time(:), values(:)
    type(tidal_fit) :: fit
    real(dp), allocatable :: design(:, :), work(:)

    allocate (design(size(time), 2*n_fitted + 1), work(size(time)))
    allocate (fit%amplitude(n_fitted), fit%phase(n_fitted))
    call harmon(size(time), time, values, n_fitted, fitted_name, design, work, &
      fit%mean, fit%amplitude, fit%phase, fit%misfit)
  end function analysed

  subroutine report_records(g, book)
    type(mesh), intent(in) :: g
    type(records), intent(in) :: book
    real(dp) :: span
    integer :: k

    do k = 1, n_gauges
      call heading('Gauge '//achar(iachar('A') + k - 1))
      call report_gauge(book%time(1:book%taken), book%reading(k, :, 1:book%taken))
    end do
    call report_chart(g, book)
    call heading('Empirical modes: the variance, and the shares of the first three')
    call put('level', leading_modes(book%level(:, 1:book%taken)))
    call put('mud', leading_modes(book%turbidity(:, 1:book%taken)))
    call heading('Sections, landward: net flow and flood (m3/s), salt (kg/s), energy (W)')
    span = book%taken*step_length
    do k = 1, n_sections
      associate (cut => book%cut(k))
        call put('section '//achar(iachar('A') + k - 1), [cut%net, cut%flood, cut%salt_carried, cut%energy]/span)
        call put('exchange, its salinity', exchange_flow(cut, span))
      end associate
    end do
  end subroutine report_records

  function leading_modes(field) result(summary)
    real(dp), intent(in) :: field(:, :)
    real(dp) :: summary(0:n_modes)
    real(dp), allocatable :: anomaly(:, :), work(:, :)

    allocate (anomaly, source=field)
    allocate (work(size(field, 2), size(field, 2) + 2))
    call eofs(size(field, 1), size(field, 2), anomaly, work, n_modes, summary(0), summary(1:))
  end function leading_modes

  subroutine report_gauge(time, reading)
    real(dp), intent(in) :: time(:), reading(:, :)
    type(tidal_fit) :: level, east, north, salinity
    real(dp) :: major, minor, tilt, variance, frequency
    integer :: k, m

    m = size(time)
    level = analysed(time, reading(r_level, :))
    call put('mean, misfit, high, low', [level%mean, level%misfit, &
      crest(m, reading(r_level, :), 1.0_dp), crest(m, reading(r_level, :), -1.0_dp)])
    do k = 1, n_fitted
      call put(trim(fitted_name(k))//' amplitude, phase', [level%amplitude(k), level%phase(k)])
    end do
    east = analysed(time, reading(r_east, :))
    north = analysed(time, reading(r_north, :))
    call ellips(east%amplitude(1), east%phase(1), north%amplitude(1), north%phase(1), major, minor, tilt)
    call put('current ellipse, residual', [major, minor, tilt, hypot(east%mean, north%mean)])
    salinity = analysed(time, reading(r_salt, :))
    call period(m, reading(r_mud, :), variance, frequency)
    call put('salinity mean, tidal range', [salinity%mean, 2.0_dp*salinity%amplitude(1)])
    call put('mud deviation, period (h)', [sqrt(variance), step_length/(frequency*hour)])
  end subroutine report_gauge

  ! A summary of the cotidal chart of the first constituent. The trend of the amplitude with the
  ! hours of travel from the mouth tells whether the funnel or the friction wins.
  subroutine report_chart(g, book)
    type(mesh), intent(in) :: g
    type(records), intent(in) :: book
    type(tidal_fit) :: fit
    real(dp), dimension(g%n_wet) :: amplitude, phase, setup, distortion, along, arrival
    integer :: n

    do n = 1, g%n_wet
      fit = analysed(book%time(1:book%taken), book%level(n, 1:book%taken))
      amplitude(n) = fit%amplitude(1)
      phase(n) = fit%phase(1)*degree
      setup(n) = fit%mean
      distortion(n) = norm2(fit%amplitude(2:))/fit%amplitude(1)
    end do
    arrival = travel_times(g)/hour
    along = arrival - sum(arrival)/g%n_wet
    call heading('Cotidal chart of '//trim(fitted_name(1)))
    call put('mean in phase, quadrature', [sum(amplitude*cos(phase)), sum(amplitude*sin(phase))]/g%n_wet)
    call put('greatest, mean distortion', [maxval(amplitude), sum(distortion)/g%n_wet])
    call put('mean, longest travel (h)', [sum(arrival)/g%n_wet, maxval(arrival)])
    call put('growth and setup landward', [sum(along*log(amplitude)), sum(along*setup)]/sum(along**2))
  end subroutine report_chart

end module gauges
