program min_path
  implicit none
  integer, allocatable :: grid(:, :)
  integer :: start(2)
  integer :: n, i, j, k, best

  read (*, *) n
  allocate (grid(n, n))
  read (*, *) grid
  read (*, *) k
  ! The smallest path steps back and forth between the smallest cell and its smallest neighbour.
  start = minloc(grid)
  best = huge(best)
  do i = 1, n
    do j = 1, n
      if (sum(abs([i, j] - start)) == 1) best = min(best, grid(i, j))
    end do
  end do
  print '(*(i0, :, 1x))', (merge(minval(grid), best, mod(i, 2) == 1), i = 1, k)
end program min_path
