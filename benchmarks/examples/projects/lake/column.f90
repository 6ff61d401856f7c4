module column
  use base
  use water
  use solvers
  use forcing
  implicit none
contains
  !> A lake of n layers and this depth, whose temperature falls linearly from t_top at the surface to t_bottom at the
  !> bed. Each layer has the value at its centre.
  function new_lake(n, depth, t_top, t_bottom, extinction) result(self)
    integer, intent(in) :: n
    real(wp), intent(in) :: depth, t_top, t_bottom, extinction
    type(lake) :: self
    integer :: k
    self%n = n
    self%dz = depth/n
    self%extinction = extinction
    self%t = [(t_top + (t_bottom - t_top)*(k - 0.5_wp)/n, k=1, n)]
  end function

  !> Warms the layers for dt seconds by the light that each absorbs, and cools the top one by loss. Both are in W/m2.
  subroutine heat(self, light, loss, dt)
    type(lake), intent(inout) :: self
    real(wp), intent(in) :: light, loss, dt
    self%t = self%t + light*absorbed(self)*dt/(rho0*cp*self%dz)
    self%t(1) = self%t(1) - loss*dt/(rho0*cp*self%dz)
  end subroutine

  !> One backward Euler step of vertical diffusion, with no flux through the surface or the bed. The diffusivity at
  !> each interface is taken from the buoyancy frequency there before the step, and from shear.
  subroutine diffuse(self, shear, dt)
    type(lake), intent(inout) :: self
    real(wp), intent(in) :: shear, dt
    real(wp) :: r(0:self%n)
    r = 0
    r(1:self%n-1) = diffusivity(buoyancy(self%t(:self%n-1), self%t(2:), self%dz), shear)*dt/self%dz**2
    call tridiagonal(-r(:self%n-1), 1 + r(:self%n-1) + r(1:), -r(1:), self%t)
  end subroutine

  !> Convective adjustment.
  subroutine convect(self)
    type(lake), intent(inout) :: self
    integer :: k
    do k = 1, self%n - 1
      if (density(self%t(k)) > density(self%t(k+1)) + 1e-4_wp) then
        self%t(k:k+1) = (self%t(k) + self%t(k+1))/2
        self%overturns = self%overturns + 1
      end if
    end do
  end subroutine

  !> The heat in the column (J/m2), relative to 0 Celsius.
  real(wp) function heat_content(self)
    type(lake), intent(in) :: self
    heat_content = rho0*cp*self%dz*sum(self%t)
  end function

  !> Diagnoses the stability.
  real(wp) function stability(self)
    type(lake), intent(in) :: self
    real(wp) :: rho(self%n), z(self%n)
    integer :: k
    rho = density(self%t)
    z = [((k - 0.5_wp)*self%dz, k=1, self%n)]
    stability = gravity*sum((z - sum(z)/self%n)*(rho - sum(rho)/self%n))*self%dz
  end function
end module
