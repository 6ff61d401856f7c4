program symmetric_eigenvalues
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, p, q, sweep
  real(dp), allocatable :: a(:, :), values(:)
  real(dp) :: angle, rotation(2, 2)

  read (*, *) n
  allocate (a(n, n))
  read (*, *) a
  do sweep = 1, 50  ! Jacobi's method, which converges quadratically
    do p = 1, n - 1
      do q = p + 1, n
        if (abs(a(p, q)) < 1e-14_dp) cycle
        angle = atan(1.0_dp)
        if (abs(a(q, q) - a(p, p)) > 0) angle = atan(2 * a(p, q) / (a(q, q) - a(p, p))) / 2
        rotation = reshape([cos(angle), -sin(angle), sin(angle), cos(angle)], [2, 2])
        a(:, [p, q]) = matmul(a(:, [p, q]), rotation)
        a([p, q], :) = matmul(transpose(rotation), a([p, q], :))
        a(p, q) = 0
        a(q, p) = 0
      end do
    end do
  end do
  values = [(a(p, p), p=1, n)]
  do p = 1, n
    q = minloc(values, 1)
    print *, values(q)
    values(q) = huge(values)
  end do
end program symmetric_eigenvalues
