program conjugate_gradient
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, nnz, iterations, k
  integer, allocatable :: row(:), col(:)
  real(dp), allocatable :: val(:), diagonal(:), x(:), r(:), p(:), q(:)
  real(dp) :: rho, previous, alpha

  read (*, *) n, nnz, iterations
  allocate (row(nnz), col(nnz))
  allocate (val(nnz), diagonal(n), x(n), r(n), p(n), q(n), source=0.0_dp)
  read (*, *) (row(k), col(k), val(k), k=1, nnz), r
  diagonal(pack(row, row == col)) = pack(val, row == col)
  rho = 1
  do while (iterations > 0)
    previous = rho
    rho = sum(r * r / diagonal)
    p = r / diagonal + rho / previous * p
    q = 0
    do k = 1, nnz
      q(row(k)) = q(row(k)) + val(k) * p(col(k))
      if (row(k) /= col(k)) q(col(k)) = q(col(k)) + val(k) * p(row(k))
    end do
    alpha = rho / dot_product(p, q)
    x = x + alpha * p
    r = r - alpha * q
    iterations = iterations - 1
  end do
  print *, x, norm2(r)
end program conjugate_gradient
