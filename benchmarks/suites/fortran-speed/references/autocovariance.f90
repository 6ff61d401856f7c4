! The inner loop runs over the lags, whose sums are independent, and takes eight samples at a time.
program autocovariance
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: x(:), c(:)
  integer :: seed, n, lags, i, k
  read *, seed, n, lags
  allocate (x(n + lags + 8), c(lags))
  call start(seed)
  call fill(x, n)
  x(:n) = x(:n) - sum(x(:n)) / n
  x(n + 1:) = 0
  c = 0
  do i = 1, n, 8
    call add(lags, x(i:i + lags + 7), c)
  end do
  c = c / [(n - k, k=1, lags)]
  call summarise(c, lags)
contains
  subroutine add(lags, x, c)
    integer, intent(in) :: lags
    real(real64), intent(in) :: x(0:lags + 7)
    real(real64), intent(inout) :: c(lags)
    integer :: k
    do k = 1, lags
      c(k) = c(k) + ((x(0) * x(k) + x(1) * x(k + 1)) + (x(2) * x(k + 2) + x(3) * x(k + 3))) &
             + ((x(4) * x(k + 4) + x(5) * x(k + 5)) + (x(6) * x(k + 6) + x(7) * x(k + 7)))
    end do
  end subroutine
end program
