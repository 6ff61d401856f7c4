! Neighbouring windows share most of their samples. A group of windows sorts what they all share, and then splits in
! halves, which each add what they share besides. Only the ranks that can still become a median are kept. It takes
! nothing but min and max, so several groups go side by side.
module medians
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer, parameter :: lanes = 32  ! too many to unroll, so that the loops over them are vectorised
contains
  ! The medians of the windows that start at 1 to `windows`, a power of two. `sorted` has the samples that they share,
  ! in order. Ranks below 1 hold -2, and ranks not yet filled hold 2.
  recursive subroutine divide(width, windows, x, sorted, median)
    integer, value :: width, windows
    real(real64), intent(in) :: x(lanes, *), sorted(lanes, -1:width / 2 + 1)
    real(real64), intent(out) :: median(lanes, windows)
    real(real64) :: fuller(lanes, -1:101)
    integer :: half, side, from, low, high
    low = (width + 1) / 2
    high = width / 2 + 1
    half = windows / 2
    do side = 0, 1
      from = merge(half, width + 1, side == 0)
      if (half == 1) then
        median(:, side + 1) = (min(max(sorted(:, low - 1), x(:, from)), sorted(:, low)) &
                               + min(max(sorted(:, high - 1), x(:, from)), sorted(:, high))) / 2
      else
        fuller(:, max(-1, low - windows - 1):high) = sorted(:, max(-1, low - windows - 1):high)
        call insert(width, width - windows + 1, half, x(1, from), fuller)
        call divide(width, half, x(1, 1 + side * half), fuller, median(1, 1 + side * half))
      end if
    end do
  end subroutine

  ! Adds an even number of samples to the `have` that are sorted, two at a time.
  subroutine insert(width, have, more, x, sorted)
    integer, value :: width, have, more
    real(real64), intent(in) :: x(lanes, more)
    real(real64), intent(inout) :: sorted(lanes, -1:width / 2 + 1)
    real(real64) :: less(lanes), greater(lanes)
    integer :: i, rank, l
    do i = 2, more, 2
      less = min(x(:, i - 1), x(:, i))
      greater = max(x(:, i - 1), x(:, i))
      do rank = min(have + i, width / 2 + 1), max(1, have + i - width / 2), -1
        do l = 1, lanes
          sorted(l, rank) = min(sorted(l, rank), max(sorted(l, rank - 1), less(l)), &
                                max(sorted(l, rank - 2), greater(l)))
        end do
      end do
    end do
  end subroutine
end module

program running_median
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded
  use medians
  implicit none
  real(real64), allocatable :: x(:), median(:), across(:, :), sorted(:, :), found(:, :)
  integer :: seed, n, width, total, group, shared, odd, done, i
  read *, seed, n, width
  total = n - width + 1
  group = 2
  do while (2 * group <= width)
    group = 2 * group
  end do
  shared = width - group + 1
  odd = mod(shared, 2)
  allocate (x(lanes * group + width - 1), median(total + lanes * group), across(lanes, group + width - 1))
  allocate (sorted(lanes, -1:width / 2 + 1), found(lanes, group))
  call start(seed)
  x = 0
  call fill(x, width - 1)
  do done = 0, total - 1, lanes * group
    call fill(x(width:), min(lanes * group, total - done))
    do i = 1, group + width - 1
      across(:, i) = x(i:i + (lanes - 1) * group:group)
    end do
    sorted(:, :0) = -2
    sorted(:, 1:) = 2
    if (odd == 1) sorted(:, 1) = across(:, width)
    call insert(width, odd, shared - odd, across(:, group:), sorted)
    call divide(width, group, across, sorted, found)
    do i = 1, lanes
      median(done + (i - 1) * group + 1:done + i * group) = found(i, :)
    end do
    x(:width - 1) = x(lanes * group + 1:)
  end do
  call summarise(median, total)
end program
