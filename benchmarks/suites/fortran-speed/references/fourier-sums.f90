! Each harmonic comes from the last by a rotation. Eight samples turn together, as their products are independent.
module spectra
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer, parameter, private :: lanes = 8
contains
  subroutine fourier_sums(n, t, y, m, c, s)
    integer, intent(in) :: n, m
    real(real64), intent(in) :: t(n), y(n)
    real(real64), intent(out) :: c(m), s(m)
    real(real64), dimension(lanes) :: angle, cosine, sine, re, im, turned
    integer :: j, k, width
    c = 0
    s = 0
    do j = 1, n, lanes
      width = min(lanes, n - j + 1)
      angle = 0
      re = 0
      im = 0
      angle(:width) = t(j:j + width - 1)
      re(:width) = y(j:j + width - 1)
      cosine = cos(angle)
      sine = sin(angle)
      do k = 1, m
        turned = re * cosine - im * sine
        im = re * sine + im * cosine
        re = turned
        c(k) = c(k) + sum(re)
        s(k) = s(k) + sum(im)
      end do
    end do
  end subroutine
end module
