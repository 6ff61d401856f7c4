module factorisation
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine cholesky(n, a)
    integer, intent(in) :: n
    real(real64), intent(inout) :: a(n, n)
    real(real64) :: s
    integer :: i, j, k
    do i = 1, n
      do j = 1, i
        s = a(i, j)
        do k = 1, j - 1
          s = s - a(i, k) * a(j, k)
        end do
        if (i == j) then
          a(i, j) = sqrt(s)
        else
          a(i, j) = s / a(j, j)
        end if
      end do
    end do
  end subroutine
end module
