program k_means
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: x(:, :), centre(:, :)
  integer, allocatable :: label(:), members(:)
  integer :: seed, n, dimensions, k, rounds, round, i, c
  read *, seed, n, dimensions, k, rounds
  allocate (x(dimensions, n), label(n))
  call start(seed)
  call fill(x, dimensions * n)
  centre = x(:, :k)
  do round = 1, rounds
    do i = 1, n
      label(i) = minloc(sum((centre - spread(x(:, i), 2, k))**2, 1), 1)
    end do
    do c = 1, k
      members = pack([(i, i=1, n)], label == c)
      if (size(members) > 0) centre(:, c) = sum(x(:, members), 2) / size(members)
    end do
  end do
  call summarise(centre, dimensions * k)
end program
