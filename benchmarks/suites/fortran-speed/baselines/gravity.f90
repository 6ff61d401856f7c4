module gravity
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine accelerations(n, mass, x, a)
    integer, intent(in) :: n
    real(real64), intent(in) :: mass(n), x(3, n)
    real(real64), intent(out) :: a(3, n)
    real(real64) :: d(3), r
    integer :: i, j
    a = 0
    do i = 1, n
      do j = 1, n
        if (j == i) cycle
        d = x(:, j) - x(:, i)
        r = sqrt(sum(d**2) + 1e-4_real64)
        a(:, i) = a(:, i) + mass(j) * d / r**3
      end do
    end do
  end subroutine
end module
