! The nearest centre has the greatest score x.c - |c|**2 / 2. Scores are first found in 16-bit integers, for many points
! at once. Where rounding leaves more than one centre in doubt, those are compared in double precision.
module lloyd
  use, intrinsic :: iso_fortran_env, only: int16, real64
  implicit none
  integer, parameter :: batch = 256
contains
  ! Labels m points. `coarse` is x times 2**15. `scaled` and `base` give scores in units of the caller's choice.
  subroutine classify(dimensions, padded, k, m, x, coarse, centre, scaled, base, label)
    integer, value :: dimensions, padded, k, m
    real(real64), intent(in) :: x(dimensions, m), centre(dimensions, k)
    integer(int16), intent(in) :: coarse(batch, padded), scaled(padded, k), base(k)
    integer, intent(out) :: label(m)
    integer(int16) :: score(batch, 200), best(batch), second(batch), winner(batch), c
    real(real64) :: least, distance
    integer :: d, p, doubt
    best = -huge(best)
    second = best
    winner = 0
    do c = 1, int(k, int16)
      score(:, c) = base(c)
      do d = 1, padded, 4
        score(:, c) = score(:, c) + (times(coarse(:, d), scaled(d, c)) + times(coarse(:, d + 1), scaled(d + 1, c))) &
                      + (times(coarse(:, d + 2), scaled(d + 2, c)) + times(coarse(:, d + 3), scaled(d + 3, c)))
      end do
      do p = 1, batch
        winner(p) = max(winner(p), merge(c, 0_int16, score(p, c) > best(p)))
        second(p) = max(second(p), min(best(p), score(p, c)))
        best(p) = max(best(p), score(p, c))
      end do
    end do
    ! In the difference of two scores, each coordinate is off by up to 1 unit for its product and 1/2 for the rounded
    ! centres. The cut digits of x add 2 in all, and so do the bases.
    doubt = 3 * dimensions / 2 + 5
    label = winner(:m)
    do p = 1, m
      if (second(p) < best(p) - doubt) cycle
      least = huge(least)
      do c = 1, int(k, int16)
        if (score(p, c) < best(p) - doubt) cycle
        distance = sum((x(:, p) - centre(:, c))**2)
        if (distance < least) label(p) = c
        least = min(least, distance)
      end do
    end do
  end subroutine

  ! The upper half of the product, which vector units give directly.
  elemental integer(int16) function times(a, b)
    integer(int16), intent(in) :: a, b
    times = int(shifta(int(a) * int(b), 16), int16)
  end function
end module

program k_means
  use, intrinsic :: iso_fortran_env, only: int16, real64
  use seeded
  use lloyd
  implicit none
  real(real64), allocatable :: x(:, :), centre(:, :), total(:, :), half(:)
  integer(int16), allocatable :: coarse(:, :, :), scaled(:, :), base(:)
  integer, allocatable :: label(:), old(:), members(:)
  real(real64) :: units
  integer :: seed, n, dimensions, padded, k, rounds, round, b, m, i, c
  read *, seed, n, dimensions, k, rounds
  padded = (dimensions + 3) / 4 * 4
  allocate (x(dimensions, n), coarse(batch, padded, 0:(n - 1) / batch), label(n), old(n))
  allocate (total(dimensions, 0:k), members(0:k), scaled(padded, k))
  call start(seed)
  call fill(x, dimensions * n)
  centre = x(:, :k)
  total = 0
  members = 0
  old = 0
  scaled = 0
  do round = 1, rounds
    half = sum(centre**2, 1) / 2
    ! As fine as can be, if no score and no coordinate is to overflow.
    units = 32000 / max(maxval(sum(abs(centre), 1) + half), 2 * maxval(abs(centre)), tiny(units) * 1e6_real64)
    scaled(:dimensions, :) = nint(2 * units * centre, int16)
    base = int(-units * half, int16)
    !$omp parallel do schedule(dynamic, 2) private(m, i)
    do b = 0, (n - 1) / batch
      m = min(batch, n - b * batch)
      if (round == 1) then
        coarse(:, :, b) = 0
        do i = 1, m
          coarse(i, :dimensions, b) = int(x(:, b * batch + i) * 2**15, int16)
        end do
      end if
      call classify(dimensions, padded, k, m, x(1, b * batch + 1), coarse(:, :, b), centre, scaled, base, &
                    label(b * batch + 1))
    end do
    ! Only the points that move change the sums.
    do i = 1, n
      if (label(i) == old(i)) cycle
      total(:, label(i)) = total(:, label(i)) + x(:, i)
      total(:, old(i)) = total(:, old(i)) - x(:, i)
      members(label(i)) = members(label(i)) + 1
      members(old(i)) = members(old(i)) - 1
      old(i) = label(i)
    end do
    do c = 1, k
      if (members(c) > 0) centre(:, c) = total(:, c) / members(c)
    end do
  end do
  call summarise(centre, dimensions * k)
end program
