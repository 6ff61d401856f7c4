module driver_systems
  use ode_base
  implicit none
  type, extends(ode_system) :: ring
    real(wp) :: rate = 0
    integer :: calls = 0
  contains
    procedure :: slope => ring_slope
  end type
contains
  subroutine ring_slope(self, t, y, f)
    class(ring), intent(inout) :: self
    real(wp), intent(in) :: t, y(:)
    real(wp), intent(out) :: f(:)
    self%calls = self%calls + 1
    f = sin(cshift(y, 1) + t) - self%rate * y
  end subroutine
end module

program driver
  use driver_systems
  use multistep, only: adams2
  implicit none
  class(stepper), allocatable :: first, second
  type(ring) :: a, b
  real(wp) :: y(10), z(10), h(50), t, u
  integer :: rounds, round, n, steps, i

  allocate (adams2 :: first, second)
  read *, rounds, a%rate, b%rate
  do round = 1, rounds
    read *, n, y(:n), steps, h(:steps)
    z = 1
    t = 0
    u = 1
    do i = 1, steps
      call first%step(a, t, y(:n), h(i))
      call second%step(b, u, z(:n + 1), h(steps + 1 - i))
    end do
    print *, t, y(:n), u, z(:n + 1), a%calls, b%calls
    call first%reset()
    call second%reset()
  end do
end program
