module base
  implicit none
  integer, parameter :: wp = kind(1d0)
  real(wp), parameter :: pi = acos(-1.0_wp), gravity = 9.81_wp
  real(wp), parameter :: rho0 = 1000.0_wp     !! reference density, kg/m3
  real(wp), parameter :: cp = 4186.0_wp       !! specific heat of water, J/kg/K
  real(wp), parameter :: day = 86400.0_wp     !! seconds

  !> A column of equal layers. Layer 1 is at the surface.
  type :: lake
    integer :: n                      !! number of layers
    real(wp) :: dz                    !! thickness of each, m
    real(wp) :: extinction            !! of light, 1/m
    real(wp), allocatable :: t(:)     !! temperature of each layer, Celsius
    integer :: overturns = 0          !! how many pairs of layers convection has mixed so far
  end type
end module
