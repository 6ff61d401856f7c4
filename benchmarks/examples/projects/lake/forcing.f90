module forcing
  use base
  implicit none
contains
  !> Sunlight at the surface (W/m2), time seconds after midnight: peak at noon, following a cosine of the hour angle,
  !> and zero at night.
  real(wp) function sunlight(time, peak)
    real(wp), intent(in) :: time, peak
    sunlight = max(0.0_wp, -peak*cos(2*pi*time/day))
  end function

  !> The share of the surface's light that each layer absorbs, by Beer's law. The lowest layer takes all that is left.
  function absorbed(self) result(share)
    type(lake), intent(in) :: self
    real(wp) :: share(self%n)
    integer :: k
    do k = 1, self%n
      share(k) = exp(-self%extinction*(k - 1)*self%dz) - exp(-self%extinction*k*self%dz)
    end do
    share(self%n) = exp(-self%extinction*(self%n - 1)*self%dz)
  end function

  !> Net loss of heat by long waves (W/m2) from water at t_water to a black sky at t_sky, both in Celsius.
  !> The water's emissivity scales the whole exchange.
  real(wp) function longwave(t_water, t_sky)
    real(wp), intent(in) :: t_water, t_sky
    real(wp), parameter :: emissivity = 0.97_wp, sigma = 5.670e-8_wp
    longwave = emissivity*sigma*((t_water + 273.15_wp)**4 - (t_sky + 273.15_wp)**4)
  end function

  !> Sensible heat loss.
  real(wp) function sensible(t_water, t_air, wind)
    real(wp), intent(in) :: t_water, t_air, wind
    sensible = (5.7_wp + 3.8_wp*wind)*(t_water - t_air)
  end function
end module
