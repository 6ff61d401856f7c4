program banded_solve
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, kl, ku, i, j, k, p, last
  real(dp), allocatable :: a(:, :), b(:)  ! a(i - j, j) is A(i, j), with kl more upper diagonals for fill-in
  real(dp) :: factor

  read (*, *) n, kl, ku
  allocate (a(-kl - ku:kl, n), b(n), source=0.0_dp)
  read (*, *) a(-ku:, :)
  read (*, *) b
  do k = 1, n
    last = min(kl, n - k)
    p = k - 1 + maxloc(abs(a(0:last, k)), 1)
    if (p /= k) then
      b([k, p]) = b([p, k])
      do j = k, min(n, k + kl + ku)
        a([k - j, p - j], j) = a([p - j, k - j], j)
      end do
    end if
    do i = k + 1, k + last
      factor = a(i - k, k) / a(0, k)
      b(i) = b(i) - factor * b(k)
      do j = k + 1, min(n, k + kl + ku)
        a(i - j, j) = a(i - j, j) - factor * a(k - j, j)
      end do
    end do
  end do
  do k = n, 1, -1
    do j = k + 1, min(n, k + kl + ku)
      b(k) = b(k) - a(k - j, j) * b(j)
    end do
    b(k) = b(k) / a(0, k)
  end do
  print *, b
end program banded_solve
