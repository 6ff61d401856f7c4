module dense
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private

  type, public :: solver
    real(real64), allocatable, private :: lu(:, :)
    integer, allocatable, private :: pivots(:)
  contains
    procedure :: set_matrix, solve, determinant
  end type
contains
  subroutine set_matrix(self, a, ok)
    class(solver), intent(inout) :: self
    real(real64), intent(in) :: a(:, :)
    logical, intent(out) :: ok
    integer :: n, info
    n = size(a, 1)
    self%lu = a
    self%pivots = spread(0, 1, n)
    call dgetrf(n, n, self%lu, n, self%pivots, info)
    ok = info == 0
  end subroutine

  subroutine solve(self, b, transposed)
    class(solver), intent(in) :: self
    real(real64), intent(inout) :: b(:, :)
    logical, intent(in), optional :: transposed
    character :: form
    integer :: n, info
    n = size(b, 1)
    form = 'N'
    if (present(transposed)) form = merge('T', 'N', transposed)
    call dgetrs(form, n, size(b, 2), self%lu, n, self%pivots, b, n, info)
  end subroutine

  subroutine determinant(self, signum, logarithm)
    class(solver), intent(in) :: self
    integer, intent(out) :: signum
    real(real64), intent(out) :: logarithm
    integer :: i
    signum = 1
    logarithm = 0
    do i = 1, size(self%pivots)
      if (self%pivots(i) /= i .neqv. self%lu(i, i) < 0) signum = -signum
      logarithm = logarithm + log(abs(self%lu(i, i)))
    end do
  end subroutine
end module
