program verlet_bodies
  use iso_fortran_env, only: dp => real64
  implicit none
  type :: body
    real(dp) :: mass, r(3), v(3)
  end type body
  type(body), allocatable :: bodies(:)
  integer :: n, steps, step, i, j
  real(dp) :: h, eps, energy

  read (*, *) n, steps, h, eps
  allocate (bodies(n))
  read (*, *) bodies
  do step = 1, steps
    call kick()
    do i = 1, n
      bodies(i)%r = bodies(i)%r + h * bodies(i)%v
    end do
    call kick()
  end do
  energy = 0
  do i = 1, n
    print *, bodies(i)%r, bodies(i)%v
    energy = energy + bodies(i)%mass * sum(bodies(i)%v**2) / 2
    do j = i + 1, n
      energy = energy - bodies(i)%mass * bodies(j)%mass / sqrt(sum((bodies(j)%r - bodies(i)%r)**2) + eps**2)
    end do
  end do
  print *, energy

contains

  subroutine kick()
    integer :: p, q
    real(dp) :: d(3)

    do p = 1, n
      do q = 1, n
        d = bodies(q)%r - bodies(p)%r
        bodies(p)%v = bodies(p)%v + h / 2 * bodies(q)%mass * d / sqrt(sum(d**2) + eps**2)**3
      end do
    end do
  end subroutine kick
end program verlet_bodies
