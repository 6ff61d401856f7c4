program heat_rod
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, steps, step
  real(dp) :: r
  real(dp), allocatable :: u(:)
  character(9) :: ends

  read (*, *) n, steps, r, ends
  allocate (u(0:n + 1), source=0.0_dp)
  read (*, *) u(1:n)
  do step = 1, steps
    if (ends == 'insulated') u([0, n + 1]) = u([1, n])
    if (ends == 'periodic') u([0, n + 1]) = u([n, 1])
    u(1:n) = u(1:n) + r * (u(:n - 1) - 2 * u(1:n) + u(2:))
  end do
  print *, u(1:n)
end program heat_rod
