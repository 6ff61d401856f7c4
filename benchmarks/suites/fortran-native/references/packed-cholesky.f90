program packed_cholesky
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, j
  real(dp), allocatable :: a(:, :)

  read (*, *) n
  allocate (a(n, n))
  read (*, *) (a(j:, j), j=1, n)
  do j = 1, n
    a(j:, j) = a(j:, j) - matmul(a(j:, :j - 1), a(j, :j - 1))
    if (a(j, j) <= 0) exit
    a(j:, j) = a(j:, j) / sqrt(a(j, j))
  end do
  if (j <= n) then
    print *, j
  else
    print *, 0, (a(j:, j), j=1, n)
  end if
end program packed_cholesky
