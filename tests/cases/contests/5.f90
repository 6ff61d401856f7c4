! The expected number of components of a forest is that of its vertices less that of its edges.
program components
  implicit none
  real(8), allocatable :: falls(:)
  integer, allocatable :: u(:), v(:)
  integer :: n, q, i, at
  read *, n
  allocate(falls(0:n - 1), u(n - 1), v(n - 1))
  read *, falls
  do i = 1, n - 1
    read *, u(i), v(i)
  end do
  read *, q
  do i = 1, q
    read *, at, falls(at)
    print *, sum(1 - falls) - sum((1 - falls(u)) * (1 - falls(v)))
  end do
end program
