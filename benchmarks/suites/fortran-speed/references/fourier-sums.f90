! A non-uniform fast Fourier transform. Each sample is spread over an even grid as a Gaussian, the grid is transformed,
! and each harmonic is then divided by the Gaussian's own transform.
module spectra
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: fourier_sums
  real(real64), parameter :: pi = 4 * atan(1.0_real64)
  integer, parameter :: reach = 14  ! grid points on each side of a sample
contains
  subroutine fourier_sums(n, t, y, m, c, s)
    integer, intent(in) :: n, m
    real(real64), intent(in) :: t(n), y(n)
    real(real64), intent(out) :: c(m), s(m)
    real(real64), allocatable :: grid(:)
    complex(real64), allocatable :: root(:)
    complex(real64) :: even, odd
    real(real64) :: sharpness, scale
    integer :: half, k, i, j
    half = 64
    do while (half < 2 * m)
      half = 2 * half
    end do
    sharpness = pi * (1 - m / (2.0_real64 * half)) / reach
    allocate (grid(-reach:2 * half + reach), root(0:half - 1))
    call spread_samples(n, t, y, 2 * half, sharpness, grid)
    ! The real grid is transformed as half as many complex numbers, whose even and odd parts are then told apart.
    call transform(half, grid(0:), root)
    do k = 1, m
      i = reversed(k, half)
      j = reversed(half - k, half)
      even = cmplx(grid(2 * i) + grid(2 * j), grid(2 * i + 1) - grid(2 * j + 1), real64)
      odd = cmplx(grid(2 * i + 1) + grid(2 * j + 1), grid(2 * j) - grid(2 * i), real64)
      even = even + odd * root(i)
      scale = sqrt(sharpness / pi) / 2 * exp((pi * k / half)**2 / (4 * sharpness))
      c(k) = scale * even%re
      s(k) = scale * even%im
    end do
  end subroutine

  subroutine spread_samples(n, t, y, points, sharpness, grid)
    integer, intent(in) :: n, points
    real(real64), intent(in) :: t(n), y(n), sharpness
    real(real64), intent(out) :: grid(-reach:points + reach)
    integer, parameter :: batch = 64
    real(real64) :: bell(0:2 * reach - 1), offset(batch), ratio(batch), height(batch), power(4)
    integer :: below(batch), first, width, j, l, at
    bell = [(exp(-sharpness * (l - reach + 1)**2), l=0, 2 * reach - 1)]
    grid = 0
    do first = 0, n - 1, batch
      width = min(batch, n - first)
      ! Along the grid, a shifted Gaussian is the bell times a geometric series.
      do j = 1, width
        offset(j) = t(first + j) * (points / (2 * pi))
        below(j) = int(offset(j) + points) - points
        offset(j) = offset(j) - below(j)
        ratio(j) = exp(2 * sharpness * offset(j))
        height(j) = y(first + j) * exp(-sharpness * offset(j) * (offset(j) + 2 * (reach - 1)))
      end do
      do j = 1, width
        at = iand(below(j) + points, points - 1) - reach + 1
        power(1) = height(j)
        power(2) = height(j) * ratio(j)
        power(3:) = power(:2) * ratio(j)**2
        do l = 0, 2 * reach - 4, 4
          grid(at + l:at + l + 3) = grid(at + l:at + l + 3) + power * bell(l:l + 3)
          power = power * ratio(j)**4
        end do
      end do
    end do
    grid(:reach) = grid(:reach) + grid(points - reach:)
    grid(points - reach:points - 1) = grid(-reach:-1)
  end subroutine

  ! In place, and the results are in bit-reversed order. So are the roots of unity, which lets a run share one.
  subroutine transform(n, z, root)
    integer, intent(in) :: n
    real(real64), intent(inout) :: z(2, 0:n - 1)
    complex(real64), intent(out) :: root(0:n - 1)
    real(real64) :: turned(2)
    integer :: runs, h, k, j
    root(0) = 1
    runs = 1
    do while (runs < n)
      root(runs:2 * runs - 1) = root(:runs - 1) * cmplx(cos(pi / (2 * runs)), sin(pi / (2 * runs)), real64)
      h = n / (2 * runs)
      do k = 0, runs - 1
        do j = 2 * h * k, 2 * h * k + h - 1
          turned(1) = z(1, j + h) * root(k)%re - z(2, j + h) * root(k)%im
          turned(2) = z(2, j + h) * root(k)%re + z(1, j + h) * root(k)%im
          z(:, j + h) = z(:, j) - turned
          z(:, j) = z(:, j) + turned
        end do
      end do
      runs = 2 * runs
    end do
  end subroutine

  ! The bits of k in the opposite order, where n is a power of two up to 2**16 and k < n.
  integer function reversed(k, n)
    integer, intent(in) :: k, n
    integer :: i
    integer, parameter :: nibble(0:15) = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15]
    reversed = 0
    do i = 0, 12, 4
      reversed = 16 * reversed + nibble(ibits(k, i, 4))
    end do
    reversed = shiftr(reversed, 16 - trailz(n))
  end function
end module
