module spheres
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine repel(n, box, x, force, energy)
    integer, intent(in) :: n
    real(real64), intent(in) :: box, x(3, n)
    real(real64), intent(out) :: force(3, n), energy
    real(real64) :: d(3), r
    integer :: i, j
    force = 0
    energy = 0
    do i = 1, n - 1
      do j = i + 1, n
        d = x(:, i) - x(:, j)
        d = d - box * floor(d / box + 0.5_real64)
        if (sum(d**2) < 1) then
          r = sqrt(sum(d**2))
          energy = energy + (1 - r)**3 / 3
          force(:, i) = force(:, i) + (1 - r)**2 * d / r
          force(:, j) = force(:, j) - (1 - r)**2 * d / r
        end if
      end do
    end do
  end subroutine
end module
