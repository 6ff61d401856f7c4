module vibration
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine modes(k, m, lambda, x)
    real(real64), intent(in) :: k(:, :), m(:, :)
    real(real64), intent(out) :: lambda(:), x(:, :)
    real(real64) :: factor(size(lambda), size(lambda)), work(3 * size(lambda))
    integer :: n, info
    n = size(lambda)
    x = k
    factor = m
    call dsygv(1, 'V', 'L', n, x, n, factor, n, lambda, work, size(work), info)
  end subroutine
end module
