module water
  use base
  implicit none
contains
  !> Density of fresh water (kg/m3) at t Celsius.
  elemental real(wp) function density(t)
    real(wp), intent(in) :: t
    density = 999.842594_wp + t*(6.793952e-2_wp + t*(-9.095290e-3_wp + t*1.001685e-4_wp))
  end function

  !> The squared buoyancy frequency (1/s2) between two layers whose centres are dz apart:
  !> gravity over the reference density, times the downward gradient of density. It is negative if they are unstable.
  elemental real(wp) function buoyancy(t_upper, t_lower, dz)
    real(wp), intent(in) :: t_upper, t_lower, dz
    buoyancy = gravity/rho0*(density(t_lower) - density(t_upper))/dz
  end function

  !> Eddy diffusivity (m2/s): a background, plus a wind-driven part that is divided by (1 + 5 Ri)**2.
  !> Ri is n2 over the squared shear, and a negative Ri counts as 0.
  elemental real(wp) function diffusivity(n2, shear)
    real(wp), intent(in) :: n2, shear
    real(wp), parameter :: background = 1e-6_wp, wind_driven = 5e-3_wp
    real(wp) :: ri
    ri = max(0.0_wp, n2/shear**2)
    diffusivity = background + wind_driven/(1 + 5*ri)**2
  end function

  real(wp) function fudge(t, u)
    real(wp), intent(in) :: t, u
    fudge = 1 + u/(40 + abs(t))
  end function
end module
