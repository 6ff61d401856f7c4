! Rows are taken in the order of one column, and a Fenwick tree counts the earlier values of the other.
program rank_correlation
  use seeded
  implicit none
  integer, allocatable :: x(:, :), order(:), first(:), tree(:), equal(:)
  integer :: seed, n, m, levels, a, b, i, level, at, below, s
  read *, seed, n, m, levels
  allocate (x(n, m), order(n), first(levels + 1), tree(levels), equal(levels))
  call start(seed)
  call draw(x, n * m, levels)
  do a = 1, m - 1
    first = 0
    do i = 1, n
      first(x(i, a)) = first(x(i, a)) + 1
    end do
    first(1) = first(1) + 1
    do level = 1, levels
      first(level + 1) = first(level + 1) + first(level)
    end do
    do i = 1, n
      first(x(i, a)) = first(x(i, a)) - 1
      order(first(x(i, a))) = i
    end do
    do b = a + 1, m
      s = 0
      tree = 0
      equal = 0
      do level = 1, levels
        ! Rows that tie in column a are all counted before any of them enters the tree.
        do i = first(level), first(level + 1) - 1
          below = 0
          at = x(order(i), b) - 1
          do while (at > 0)
            below = below + tree(at)
            at = iand(at, at - 1)
          end do
          s = s + 2 * below + equal(x(order(i), b)) - (first(level) - 1)
        end do
        do i = first(level), first(level + 1) - 1
          at = x(order(i), b)
          equal(at) = equal(at) + 1
          do while (at <= levels)
            tree(at) = tree(at) + 1
            at = at + iand(at, -at)
          end do
        end do
      end do
      print *, s
    end do
  end do
end program
