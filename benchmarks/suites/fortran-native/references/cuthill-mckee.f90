program cuthill_mckee
  implicit none
  integer :: n, e, k, i, j, root, candidate, listed, head, width
  integer, allocatable :: degree(:), order(:), from_root(:), from_candidate(:)
  logical, allocatable :: edge(:, :), free(:)

  read (*, *) n, e
  allocate (edge(n, n), source=.false.)
  allocate (free(n), source=.true.)
  allocate (order(n))
  do k = 1, e
    read (*, *) i, j
    edge(i, j) = i /= j
    edge(j, i) = i /= j
  end do
  degree = count(edge, 1)
  listed = 0
  do while (listed < n)
    root = minloc(degree, 1, free)
    do
      from_root = distances(root)
      candidate = minloc(degree, 1, from_root == maxval(from_root))
      from_candidate = distances(candidate)
      if (maxval(from_candidate) <= maxval(from_root)) exit
      root = candidate
    end do
    call append(root)
    head = listed
    do while (head <= listed)
      do while (any(free .and. edge(:, order(head))))
        call append(minloc(degree, 1, free .and. edge(:, order(head))))
      end do
      head = head + 1
    end do
  end do
  width = 0
  do j = 1, n
    do i = j + 1, n
      if (edge(order(i), order(j))) width = max(width, i - j)
    end do
  end do
  print *, order(n:1:-1), width

contains

  subroutine append(node)
    integer, value :: node

    listed = listed + 1
    order(listed) = node
    free(node) = .false.
  end subroutine append

  pure function distances(start) result(d)
    integer, intent(in) :: start
    integer :: d(n), level, node

    d = -1
    d(start) = 0
    do level = 0, n
      do node = 1, n
        if (d(node) == level) where (edge(:, node) .and. d < 0) d = level + 1
      end do
    end do
  end function distances
end program cuthill_mckee
