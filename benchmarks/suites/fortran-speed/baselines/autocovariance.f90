program autocovariance
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: x(:), c(:)
  integer :: seed, n, lags, k
  read *, seed, n, lags
  allocate (x(n), c(lags))
  call start(seed)
  call fill(x, n)
  x = x - sum(x) / n
  do k = 1, lags
    c(k) = sum(x(:n - k) * x(k + 1:)) / (n - k)
  end do
  call summarise(c, lags)
end program
