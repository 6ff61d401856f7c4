module particles
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine forces(x, pair, f, energy)
    real(real64), intent(in) :: x(:, :)
    interface
      subroutine pair(r2, u, g)
        import :: real64
        real(real64), intent(in) :: r2
        real(real64), intent(out) :: u, g
      end subroutine
    end interface
    real(real64), intent(out) :: f(:, :), energy
    real(real64) :: d(3), u, g
    integer :: i, j
    f = 0
    energy = 0
    !$omp parallel do schedule(static, 1) private(d, u, g) reduction(+:f, energy)
    do i = 2, size(x, 2)
      do j = 1, i - 1
        d = x(:, i) - x(:, j)
        call pair(sum(d**2), u, g)
        energy = energy + u
        f(:, i) = f(:, i) + g * d
        f(:, j) = f(:, j) - g * d
      end do
    end do
  end subroutine
end module
