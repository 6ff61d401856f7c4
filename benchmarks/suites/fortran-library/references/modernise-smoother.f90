module smoothing
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine smooth(a, npass, w, total)
    real(real64), intent(inout) :: a(24)
    integer, intent(in) :: npass
    real(real64), intent(in) :: w
    real(real64), intent(out) :: total
    real(real64) :: buffer(28), t
    integer :: pass, i, j, k
    buffer(:24) = a
    do pass = 1, max(1, npass)
      buffer(25:) = buffer(:4)
      do j = 1, 6
        do i = 2, 4
          k = i + 4 * (j - 1)
          t = buffer(k - 1) + buffer(k + 4)
          buffer(k) = buffer(k) + w * (t / 2 - buffer(k))
        end do
      end do
    end do
    a = buffer(:24)
    total = sum([(int(buffer(4 * j)) * (j / 2), j = 1, 6)]) + buffer(26)
  end subroutine
end module
