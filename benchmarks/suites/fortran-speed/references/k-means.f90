! The nearest centre has the least |c|**2 / 2 - x.c, which is found for all centres at once, four coordinates at a time.
program k_means
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  implicit none
  real(real64), allocatable :: x(:, :), centre(:, :), across(:, :), half(:), total(:, :)
  integer, allocatable :: members(:)
  integer :: seed, n, dimensions, padded, k, rounds, round, i, c
  read *, seed, n, dimensions, k, rounds
  padded = (dimensions + 3) / 4 * 4
  allocate (x(padded, n), total(padded, k), members(k))
  call start(seed)
  do i = 1, n
    call fill(x(:, i), dimensions)
    x(dimensions + 1:, i) = 0
  end do
  centre = x(:, :k)
  do round = 1, rounds
    across = transpose(centre)
    half = sum(centre**2, 1) / 2
    total = 0
    members = 0
    !$omp parallel do private(c) reduction(+:total, members)
    do i = 1, n
      c = closest(padded, k, across, half, x(:, i))
      total(:, c) = total(:, c) + x(:, i)
      members(c) = members(c) + 1
    end do
    do c = 1, k
      if (members(c) > 0) centre(:, c) = total(:, c) / members(c)
    end do
  end do
  call summarise(centre(:dimensions, :), dimensions * k)
contains
  integer function closest(padded, k, across, half, x)
    integer, intent(in) :: padded, k
    real(real64), intent(in) :: across(k, padded), half(k), x(padded)
    real(real64) :: score(512), least
    integer :: d, c
    score(:k) = half
    do d = 1, padded, 4
      score(:k) = score(:k) - (x(d) * across(:, d) + x(d + 1) * across(:, d + 1)) &
                  - (x(d + 2) * across(:, d + 2) + x(d + 3) * across(:, d + 3))
    end do
    least = huge(least)
    !$omp simd reduction(min:least)
    do c = 1, k
      least = min(least, score(c))
    end do
    closest = findloc(score(:k), least, 1)
  end function
end program
