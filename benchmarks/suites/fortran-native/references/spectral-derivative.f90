program spectral_derivative
  use iso_fortran_env, only: dp => real64
  implicit none
  real(dp), parameter :: pi = acos(-1.0_dp)
  integer :: n, d, j, k
  real(dp) :: period
  real(dp), allocatable :: u(:), derivative(:)
  complex(dp), allocatable :: wave(:)

  read (*, *) n, d, period
  allocate (u(n), derivative(n), source=0.0_dp)
  read (*, *) u
  do k = 1, n / 2
    wave = exp(cmplx(0, 2 * pi * [(mod(j * k, n), j=0, n - 1)] / n, dp))
    derivative = derivative + merge(1, 2, 2 * k == n) &
                 * real(dot_product(wave, u) / n * cmplx(0, 2 * pi * k / period, dp)**d * wave)
  end do
  print *, derivative
end program spectral_derivative
