module gas
  use constants, only: wp, pi, boltzmann
  implicit none
  private
  public :: mean_energy, mean_speed, spacing_of, populations

  ! The atomic mass unit in kg: 1.66053906660e-27.
  real(wp), parameter :: dalton = 1.66053906660e-27_wp
contains
  ! The mean energy in J of a molecule with f degrees of freedom, at t kelvin: f k t / 2.
  real(wp) function mean_energy(f, t)
    integer, intent(in) :: f
    real(wp), intent(in) :: t
    mean_energy = f * boltzmann * t / 2
  end function

  ! The mean speed in m/s, sqrt(8 k t / (pi m)), of a molecule whose mass is given in atomic mass units.
  real(wp) function mean_speed(mass, t)
    real(wp), intent(in) :: mass, t
    mean_speed = sqrt(8 * boltzmann * t / (pi * mass * dalton))
  end function

  ! The edge in m of the cube that one molecule of an ideal gas has to itself, at p pascal.
  real(wp) function spacing_of(p, t)
    real(wp), intent(in) :: p, t
    spacing_of = (boltzmann * t / p)**(1.0_wp / 3)
  end function

  ! The share of molecules in each level: proportional to g exp(-e / (k t)), and adding up to 1.
  ! The energies e are in J, in any order and from any origin. They differ by at most 200 k t.
  subroutine populations(e, g, t, share)
    real(wp), intent(in) :: e(:), t
    integer, intent(in) :: g(:)
    real(wp), intent(out) :: share(:)
    share = g * exp(-(e - minval(e)) / (boltzmann * t))
    share = share / sum(share)
  end subroutine
end module
