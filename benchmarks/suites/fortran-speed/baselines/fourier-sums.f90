module spectra
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine fourier_sums(n, t, y, m, c, s)
    integer, intent(in) :: n, m
    real(real64), intent(in) :: t(n), y(n)
    real(real64), intent(out) :: c(m), s(m)
    integer :: j, k
    do k = 1, m
      c(k) = 0
      s(k) = 0
      do j = 1, n
        c(k) = c(k) + y(j) * cos(k * t(j))
        s(k) = s(k) + y(j) * sin(k * t(j))
      end do
    end do
  end subroutine
end module
