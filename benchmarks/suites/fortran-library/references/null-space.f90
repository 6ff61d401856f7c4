program null_space
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64), allocatable :: a(:, :), s(:), vt(:, :)
  real(real64) :: u(1, 1), work(1000)
  integer :: m, n, i, rank, info

  read *, m, n
  allocate (a(m, n), s(min(m, n)), vt(n, n))
  read *, (a(i, :), i = 1, m)
  call dgesvd('N', 'A', m, n, a, m, s, u, 1, vt, n, work, size(work), info)
  rank = count(s > 1e-9_real64 * s(1))
  print *, n - rank
  do i = rank + 1, n
    print *, vt(i, :)
  end do
end program
