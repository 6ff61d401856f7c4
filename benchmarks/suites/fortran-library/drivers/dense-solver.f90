program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use dense, only: solver
  implicit none
  type(solver) :: s
  real(real64) :: a(20, 20), b(20, 3), x(20, 3), logarithm
  integer :: rounds, round, n, m, i, signum
  logical :: ok

  read *, rounds
  do round = 1, rounds
    read *, n, m, (a(i, :n), i = 1, n), (b(i, :m), i = 1, n)
    call s%set_matrix(a(:n, :n), ok)
    print *, ok
    if (.not. ok) cycle
    a = 0
    x(:n, :m) = b(:n, :m)
    call s%solve(x(:n, :m))
    print *, (x(i, :m), i = 1, n)
    x(:n, :m) = b(:n, :m)
    call s%solve(x(:n, :m), transposed=.true.)
    print *, (x(i, :m), i = 1, n)
    call s%solve(b(:n, :1), transposed=.false.)
    call s%determinant(signum, logarithm)
    print *, b(:n, 1), signum, logarithm
  end do
end program
