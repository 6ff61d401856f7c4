module bands
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine solve_band(kl, ku, a, b, ok)
    integer, intent(in) :: kl, ku
    real(real64), intent(in) :: a(:, -kl:)
    real(real64), intent(inout) :: b(:)
    logical, intent(out) :: ok
    real(real64), allocatable :: ab(:, :)
    integer, allocatable :: pivots(:)
    integer :: n, i, k, info
    n = size(b)
    allocate (ab(2 * kl + ku + 1, n), pivots(n))
    ab = 0
    do k = -kl, ku
      do i = max(1, 1 - k), min(n, n - k)
        ab(kl + ku + 1 - k, i + k) = a(i, k)
      end do
    end do
    call dgbsv(n, kl, ku, 1, ab, size(ab, 1), pivots, b, n, info)
    ok = info == 0
  end subroutine
end module
