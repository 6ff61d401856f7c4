module output
  use column
  implicit none
contains
  !> Prints one line for this many whole days: the surface temperature, the heat content, and the depth at which
  !> the water is one degree colder than the top layer.
  subroutine daily(self, days)
    type(lake), intent(in) :: self
    integer, intent(in) :: days
    real(wp) :: surface, content, depth
    surface = self%t(1)
    content = heat_content(self)
    depth = crossing(self%t, self%dz, surface - 1)
    write (*, '(a, i3, 3es20.11)') 'day', days, surface, content, depth
  end subroutine

  !> Writes the file `name`, with a line for each layer: the depth of its centre, and its temperature.
  subroutine save_profile(self, name)
    type(lake), intent(in) :: self
    character(*), intent(in) :: name
    integer :: k, unit
    real(wp) :: depth
    open (newunit=unit, file=name, status='replace')
    do k = 1, self%n
      depth = (k - 0.5_wp)*self%dz
      write (unit, '(f8.3, es22.13)') depth, self%t(k)
    end do
    close (unit)
  end subroutine
end module
