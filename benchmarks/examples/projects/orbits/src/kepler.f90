!> Elliptic orbits about the Earth. Lengths are in kilometres, times in seconds and angles in radians.
module kepler
  use geometry, only: dp, pi, rotation
  implicit none
  private
  public :: orbit, earth_gm

  !> The gravitational constant times the Earth's mass, in km**3/s**2.
  real(dp), parameter :: earth_gm = 398600.4418_dp

  !> At time 0 the body is at its perigee, on the positive x axis, and moves towards positive y.
  type :: orbit
    real(dp) :: semi_major_axis
    real(dp) :: eccentricity = 0.0_dp
    real(dp) :: inclination = 0.0_dp  !! the turn of the orbit's plane about the x axis
  contains
    procedure :: period
    procedure :: position
    procedure :: speed
  end type orbit

  interface orbit
    module procedure from_altitudes
  end interface orbit

contains

  !> The equatorial orbit with this lowest and highest altitude above an Earth of radius 6378.137 km.
  pure function from_altitudes(altitudes) result(self)
    real(dp), intent(in) :: altitudes(2)  !! at perigee and at apogee
    type(orbit) :: self
    real(dp) :: radii(2)

    radii = altitudes + 6378.137_dp
    self%semi_major_axis = 0.5_dp * sum(radii)
    self%eccentricity = (radii(2) - radii(1)) / sum(radii)
  end function from_altitudes

  !> The time of one revolution, by Kepler's third law.
  elemental function period(self) result(time)
    class(orbit), intent(in) :: self
    real(dp) :: time

    time = 2.0_dp * pi * self%semi_major_axis**(3.0_dp / 2.0_dp) / sqrt(earth_gm)
  end function period

  !> Where the body is at `time`, from the Earth's centre.
  pure function position(self, time) result(point)
    class(orbit), intent(in) :: self
    real(dp), intent(in) :: time
    real(dp) :: point(3)
    real(dp) :: anomaly, in_plane(3), tilt(3, 3)

    anomaly = eccentric_anomaly(2.0_dp * pi * time / self%period(), self%eccentricity)
    in_plane(1) = cos(anomaly) - self%eccentricity
    in_plane(2) = sqrt(1.0_dp - self%eccentricity**2) * sin(anomaly)
    in_plane(3) = 0.0_dp
    tilt = rotation(1, self%inclination)
    point = self%semi_major_axis * matmul(tilt, in_plane)
  end function position

  !> The body's speed when it is at `distance` from the Earth's centre, by the vis-viva equation.
  elemental function speed(self, distance) result(v)
    class(orbit), intent(in) :: self
    real(dp), intent(in) :: distance
    real(dp) :: v

    v = sqrt(earth_gm * (2.0_dp / distance - 1.0_dp / self%semi_major_axis))
  end function speed

  !> The E between 0 and 2 pi that solves Kepler's equation, E - e sin(E) = M modulo 2 pi, to full precision.
  elemental function eccentric_anomaly(mean_anomaly, e) result(anomaly)
    real(dp), intent(in) :: mean_anomaly  !! M
    real(dp), intent(in) :: e  !! at least 0, and less than 1
    real(dp) :: anomaly
    real(dp) :: reduced, step
    integer :: iteration

    reduced = modulo(mean_anomaly, 2.0_dp * pi)
    anomaly = pi  ! from here Newton's method converges for every e
    do iteration = 1, 50
      step = (anomaly - e * sin(anomaly) - reduced) / (1.0_dp - e * cos(anomaly))
      anomaly = anomaly - step
      if (abs(step) < 1.0e-14_dp) exit
    end do
  end function eccentric_anomaly

end module kepler
